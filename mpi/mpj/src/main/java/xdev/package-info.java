/** The class of MPJ Express's device layer that {@link mpi.MPIException} descends from. */
package xdev;
