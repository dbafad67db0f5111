/**
 * MPI for Java, with the classes and signatures of Open MPI's Java bindings. Start with {@link
 * mpi.MPI} and {@link mpi.Comm}.
 *
 * <h2>Buffers</h2>
 *
 * A buffer is a primitive array, an array of such arrays, a {@link java.nio.Buffer} or a {@link
 * java.lang.foreign.MemorySegment}. Data starts at its index 0: position, limit and byte order are
 * ignored and never changed. A count is a number of elements of the datatype that goes with it. A
 * count that the buffer cannot hold throws an {@link java.lang.IndexOutOfBoundsException} before
 * any byte moves. Non-blocking and persistent calls refuse a segment that is confined to one
 * thread.
 *
 * <h2>Errors</h2>
 *
 * A failed call goes to its communicator's {@link mpi.Errhandler}, which by default ends the job.
 * Under any other handler it throws an {@link mpi.MPIException}. A call before {@code MPI.Init} or
 * after {@code MPI.Finalize} always throws.
 *
 * <h2>Threads</h2>
 *
 * Any thread may make any call at any time. Threads must not run collectives on one communicator at
 * once, or wait for one request at once.
 */
@Export(substitution = Export.Substitution.NOIMPORT)
@org.osgi.annotation.versioning.Version("1.0.0")
package mpi;

import org.osgi.annotation.bundle.Export;
