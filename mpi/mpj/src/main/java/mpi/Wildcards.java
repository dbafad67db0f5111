package mpi;

import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/** MPJ Express's special ranks and tags, which have other numbers in the runtime. */
final class Wildcards {
  private Wildcards() {}

  static int destination(int dest) {
    if (dest < 0 && dest != MPI.PROC_NULL) {
      throw new MpiError(ErrorClass.RANK, "rank " + dest + " is negative");
    }
    return dest < 0 ? Communicator.PROC_NULL : dest;
  }

  static int source(int source) {
    return source == MPI.ANY_SOURCE ? Communicator.ANY_SOURCE : destination(source);
  }

  static int tag(int tag) {
    if (tag < 0 && tag != MPI.ANY_TAG) {
      throw new MpiError(ErrorClass.TAG, "tag " + tag + " is negative");
    }
    return tag < 0 ? Communicator.ANY_TAG : tag;
  }

  /** A rank of the runtime's, as the program sees it. */
  static int shownRank(int rank) {
    return rank == Communicator.PROC_NULL ? MPI.PROC_NULL : rank;
  }
}
