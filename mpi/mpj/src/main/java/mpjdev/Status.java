package mpjdev;

/** The fields of {@link mpi.Status}. */
public class Status {
  /** The sender's rank. */
  public int source;

  public int tag;

  /** The request's place in the array, after a call on several. */
  public int index;

  /** The whole items of the receive's datatype. After a probe, {@code Get_count} sets it. */
  public int count;

  /** The array elements that arrived. After a probe, {@code Get_count} sets it. */
  public int numEls;

  /** The length of the message, or the largest int if it is longer. */
  public int countInBytes;

  public Status() {}
}
