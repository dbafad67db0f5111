/**
 * The mpiJava 1.2 API, with the classes and signatures of MPJ Express. Start with {@link mpi.MPI}
 * and {@link mpi.Comm}.
 *
 * <p>A buffer is an array of the datatype's element type, followed by the index at which the data
 * starts. Every offset, displacement, size and extent counts array elements, never bytes. With
 * {@link mpi.MPI#OBJECT} the buffer is any {@code Object[]}, whose elements travel by Java
 * serialisation; a receive puts new objects in it.
 *
 * <p>A call that fails throws the unchecked {@link mpi.MPIException}. Any thread may make any call.
 */
package mpi;
