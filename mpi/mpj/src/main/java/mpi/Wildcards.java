package mpi;

import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/** MPJ Express's special ranks and tags, which have other numbers in the runtime. */
final class Wildcards {
  // The runtime keeps negative tags for itself, so each travels as a positive one that no program
  // is likely to use as well. The label tells the two apart.
  private static final int TAG_FOLD = 0xB5A3C96B;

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

  /** The tag of a receive or a probe, as the runtime has it. */
  static int tag(int tag) {
    return tag == MPI.ANY_TAG ? Communicator.ANY_TAG : sendTag(tag);
  }

  static int sendTag(int tag) {
    return tag < 0 ? tag ^ TAG_FOLD : tag;
  }

  /** The tag of a message, as its sender gave it. */
  static int shownTag(int tag, long label) {
    return tag < 0 ? MPI.ANY_TAG : Label.hasNegativeTag(label) ? tag ^ TAG_FOLD : tag;
  }

  /** A rank of the runtime's, as the program sees it. */
  static int shownRank(int rank) {
    return rank == Communicator.PROC_NULL ? MPI.PROC_NULL : rank;
  }
}
