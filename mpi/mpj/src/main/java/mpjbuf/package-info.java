/** The buffer that {@link mpi.Comm#Pack} fills, and the ways in which programs make one. */
package mpjbuf;
