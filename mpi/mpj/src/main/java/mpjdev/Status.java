package mpjdev;

import mpjbuf.Type;
import org.jspecify.annotations.Nullable;

/** The fields of {@link mpi.Status}. */
public class Status {
  /** The sender's rank. */
  public int source;

  public int tag;

  /** The request's place in the array, after a call on several. */
  public int index;

  /** The whole items of the receive's datatype. After a probe, the array elements. */
  public int count;

  /** The array elements that arrived. */
  public int numEls;

  /** The length of the message, or the largest int if it is longer. */
  public int countInBytes;

  /** The type of the message's elements, if it has one. */
  public @Nullable Type type;

  public Status() {}
}
