package mpi;

import org.jmca.runtime.io.FileRequest;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Signatures;
import org.jmca.spi.pml.Envelope;
import org.jmca.spi.pml.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/** What is known of a completed operation or a probed message. */
public final class Status {
  static final Messages.Receipt<Status> RECEIPT =
      (source, tag, bytes, _) -> new Status(source, tag, bytes);

  private final int source;
  private final int tag;
  private long bytes;
  private int error;
  private int index;
  private boolean cancelled;

  Status(int source, int tag, long bytes) {
    this.source = source;
    this.tag = tag;
    this.bytes = bytes;
  }

  static Status probed(Envelope probed) {
    return new Status(probed.source(), probed.tag(), probed.bytes());
  }

  /** The status of a complete operation. That of none, or of one that brings no count, is empty. */
  static Status of(org.jmca.spi.@Nullable Request complete) {
    Status status =
        complete instanceof ReceiveRequest receive && !receive.isCancelled()
            ? new Status(receive.matchedSource(), receive.matchedTag(), receive.end())
            : new Status(
                MPI.ANY_SOURCE,
                MPI.ANY_TAG,
                complete instanceof FileRequest access ? access.bytes() : 0);
    if (complete != null) {
      MpiError failure = complete.error();
      status.error = failure == null ? MPI.SUCCESS : failure.errorClass().code();
      status.cancelled = complete.isCancelled();
    }
    return status;
  }

  /** The sender's rank; {@code MPI.PROC_NULL} for a receive from there. */
  public int getSource() {
    return source;
  }

  /** The message's tag. */
  public int getTag() {
    return tag;
  }

  /** {@code MPI.SUCCESS}, or the error class in one of {@link MPIException#getStatuses()}. */
  public int getError() {
    return error;
  }

  /** The request's place in the array of an Any or Some call; otherwise 0. */
  public int getIndex() {
    return index;
  }

  /**
   * The message's length in elements of a datatype.
   *
   * @return {@code MPI.UNDEFINED} if the last element is partial, or the number is beyond an int
   */
  public int getCount(Datatype datatype) throws MPIException {
    return narrow(getLongCount(datatype));
  }

  /** As {@link #getCount}, for a message of any length. */
  public long getLongCount(Datatype datatype) throws MPIException {
    return Local.get(() -> orUndefined(datatype.map().count(bytes)));
  }

  /**
   * The number of primitive values in the message, which may end within an element of the datatype.
   *
   * @return {@code MPI.UNDEFINED} if it ends within a value, or the number is beyond an int
   */
  public int getElements(Datatype datatype) throws MPIException {
    return narrow(getElementsX(datatype).getCount());
  }

  /** As {@link #getElements}, for a message of any length. */
  public Count getElementsX(Datatype datatype) throws MPIException {
    return Local.get(() -> new Count(orUndefined(datatype.map().elements(bytes))));
  }

  /** Sets what {@link #getElements} returns for this datatype. */
  public void setElements(Datatype datatype, int count) throws MPIException {
    setElementsX(datatype, new Count(count));
  }

  /** Sets what {@link #getElementsX} returns for this datatype. */
  public void setElementsX(Datatype datatype, Count count) throws MPIException {
    if (count.getCount() < 0) {
      throw MPI.fail(
          new MpiError(ErrorClass.COUNT, "the count " + count.getCount() + " is negative"));
    }
    bytes = Local.get(() -> Signatures.bytes(datatype.map(), count.getCount()));
  }

  /** Whether the operation was cancelled, and so never took place. */
  public boolean isCancelled() throws MPIException {
    return cancelled;
  }

  /** Sets what {@link #isCancelled()} returns. */
  public void setCancelled(boolean flag) throws MPIException {
    cancelled = flag;
  }

  @Override
  public String toString() {
    return cancelled ? "cancelled" : bytes + " bytes from rank " + source + " with tag " + tag;
  }

  /** The status of an operation that a call has left pending for this reason. */
  static Status unfinished(MpiError why) {
    Status status = of(null);
    status.error = why.errorClass().code();
    return status;
  }

  Status at(int place) {
    index = place;
    return this;
  }

  private static long orUndefined(long count) {
    return count < 0 ? MPI.UNDEFINED : count;
  }

  private static int narrow(long count) {
    return count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
  }
}
