/** The classes of MPJ Express's middle layer that those of package {@code mpi} extend. */
package mpjdev;
