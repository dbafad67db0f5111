package mpi;

import org.jmca.runtime.request.Messages;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/** What a receive got, or a probe found. */
@SuppressWarnings("SameNameButDifferent")
public final class Status extends mpjdev.Status {
  static final Messages.Receipt<Status> RECEIPT = Status::new;

  private final long bytes;
  private final long label;
  private boolean cancelled;

  /** An empty status. */
  public Status() {
    source = MPI.ANY_SOURCE;
    tag = MPI.ANY_TAG;
    index = MPI.UNDEFINED;
    bytes = 0;
    label = 0;
  }

  /** Of a message, whose items are its elements until a receive says otherwise. */
  Status(int source, int tag, long bytes, long label) {
    this.source = Wildcards.shownRank(source);
    this.tag = Wildcards.shownTag(tag, label);
    this.bytes = bytes;
    this.label = label;
    index = MPI.UNDEFINED;
    countInBytes = (int) Math.min(bytes, Integer.MAX_VALUE);
    Element sent = Label.element(label);
    type = sent == null ? null : sent.section();
    numEls = elements(sent == null ? Element.BYTE : sent);
    count = numEls;
  }

  static Status ofSend(int tag) {
    Status status = new Status();
    status.source = MPI.UNDEFINED;
    status.tag = tag;
    return status;
  }

  static Status ofCancelled() {
    Status status = new Status();
    status.cancelled = true;
    return status;
  }

  /**
   * The whole items in the message: {@link MPI#UNDEFINED} if the last is partial, and 0 if it has
   * elements of another type.
   */
  public int Get_count(Datatype datatype) throws MPIException {
    long item = datatype.map.size();
    return item == 0 ? count : whole(size(datatype.element), item);
  }

  /** The array elements in the message, or 0 if they have another type. */
  public int Get_elements(Datatype datatype) throws MPIException {
    return elements(datatype.element);
  }

  /** Whether {@link Request#Cancel} succeeded. */
  public boolean Test_cancelled() throws MPIException {
    return cancelled;
  }

  /** Does nothing: the garbage collector frees it. */
  public void free() {}

  /** Throws if the message only seemed to have the tag that was asked for. */
  Status requireTag(int wanted) {
    if (tag != wanted && wanted != MPI.ANY_TAG && source != MPI.PROC_NULL) {
      throw new MpiError(
          ErrorClass.TAG,
          "the tags %d and %d travel as one number; use only one of them".formatted(tag, wanted));
    }
    return this;
  }

  /** Checks the type of the message, and sets the fields that depend on the receive's. */
  Status received(Datatype datatype, int items) {
    if (bytes > 0) {
      Label.require(label, datatype, source);
    }
    boolean empty = datatype.map.size() == 0;
    numEls = empty ? MPI.UNDEFINED : Get_elements(datatype);
    count = empty ? items : Get_count(datatype);
    return this;
  }

  private int elements(Element element) {
    return whole(size(element), element.bytes);
  }

  /** Its length as the type map of such elements counts it. */
  private long size(Element element) {
    @Nullable Element sent = Label.element(label);
    if (element == Element.OBJECT) {
      return Label.objects(label);
    }
    return sent == null || sent == element || element == Element.PACKED ? bytes : 0;
  }

  private static int whole(long size, long unit) {
    long units = size / unit;
    return units * unit == size && units <= Integer.MAX_VALUE ? (int) units : MPI.UNDEFINED;
  }
}
