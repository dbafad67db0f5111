package mpi;

import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.spi.Communicator;
import org.jspecify.annotations.Nullable;

/** What a {@link Comm} stands for. */
abstract class CommHandle {
  private volatile @Nullable OpenCommunicator bound;
  private volatile boolean freed;

  CommHandle(@Nullable OpenCommunicator bound) {
    this.bound = bound;
  }

  /**
   * Whether it has been freed, is {@link MPI#COMM_NULL}, or does not include this rank. This is
   * mpiJava's; MPJ Express lacks it.
   */
  public boolean Is_null() {
    return bound == null || freed;
  }

  /** For a collective. */
  final OpenCommunicator open() {
    MPI.host();
    if (freed) {
      throw new MPIException("the communicator has been freed");
    }
    return last();
  }

  /** For an inquiry or a message, which need nothing that a Free releases. */
  final OpenCommunicator last() {
    OpenCommunicator comm = bound;
    if (comm == null) {
      MPI.host();
      throw new MPIException("the communicator is MPI.COMM_NULL, or this rank is not in it");
    }
    return comm;
  }

  final Communicator view() {
    return last().view();
  }

  final void markFreed() {
    freed = true;
  }

  void bind(@Nullable OpenCommunicator comm) {
    bound = comm;
  }
}
