package mpi;

import org.jmca.runtime.Messages;

/** What a receive got, or a probe found. */
@SuppressWarnings("SameNameButDifferent")
public final class Status extends mpjdev.Status {
  static final Messages.Receipt<Status> RECEIPT = Status::new;

  private final long bytes;
  private boolean cancelled;

  /** An empty status. */
  public Status() {
    source = MPI.ANY_SOURCE;
    tag = MPI.ANY_TAG;
    index = MPI.UNDEFINED;
    bytes = 0;
  }

  Status(int source, int tag, long bytes) {
    this.source = Wildcards.shownRank(source);
    this.tag = tag < 0 ? MPI.ANY_TAG : tag;
    this.bytes = bytes;
    index = MPI.UNDEFINED;
    countInBytes = (int) Math.min(bytes, Integer.MAX_VALUE);
  }

  static Status ofCancelled() {
    Status status = new Status();
    status.cancelled = true;
    return status;
  }

  /** The whole items in the message, or {@link MPI#UNDEFINED} if the last is partial. */
  public int Get_count(Datatype datatype) throws MPIException {
    return counted(datatype).count;
  }

  /** The array elements in the message. */
  public int Get_elements(Datatype datatype) throws MPIException {
    return counted(datatype).numEls;
  }

  /** Whether {@link Request#Cancel} succeeded. */
  public boolean Test_cancelled() throws MPIException {
    return cancelled;
  }

  /** Does nothing: the garbage collector frees it. */
  public void free() {}

  /** Sets the fields that depend on the datatype. */
  Status counted(Datatype type) {
    long size = type.element == Element.OBJECT ? ObjectMessage.count(bytes) : bytes;
    long item = type.map.size();
    numEls = whole(size, type.element.bytes);
    count = item == type.element.bytes ? numEls : item == 0 ? 0 : whole(size, item);
    return this;
  }

  private static int whole(long size, long unit) {
    long units = size / unit;
    return units * unit == size && units <= Integer.MAX_VALUE ? (int) units : MPI.UNDEFINED;
  }
}
