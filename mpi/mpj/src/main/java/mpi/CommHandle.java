package mpi;

import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.spi.Communicator;
import org.jspecify.annotations.Nullable;

/** What a {@link Comm} stands for. */
abstract class CommHandle {
  private volatile @Nullable OpenCommunicator bound;

  CommHandle(@Nullable OpenCommunicator bound) {
    this.bound = bound;
  }

  /**
   * Whether it has been freed, or is {@link MPI#COMM_NULL}. This is mpiJava's; MPJ Express lacks
   * it.
   */
  public boolean Is_null() {
    return bound == null;
  }

  final OpenCommunicator open() {
    OpenCommunicator comm = bound;
    MPI.host();
    if (comm == null) {
      throw new MPIException("the communicator has been freed, or is MPI.COMM_NULL");
    }
    return comm;
  }

  final Communicator view() {
    return open().view();
  }

  /** As {@link #view}, but also after Finalize, where programs ask who is to print. */
  final Communicator lastView() {
    OpenCommunicator comm = bound;
    return comm == null ? view() : comm.view();
  }

  void bind(@Nullable OpenCommunicator comm) {
    bound = comm;
  }
}
