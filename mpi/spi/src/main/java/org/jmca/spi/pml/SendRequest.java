package org.jmca.spi.pml;

import org.jmca.spi.Communicator;
import org.jmca.spi.datatype.TypeMap;

/** A send. It completes when its buffer may be reused. */
public final class SendRequest extends Transfer {
  /** Buffered sends reach the pml as standard sends of a copy. */
  public enum Mode {
    STANDARD,
    /** Completes only once a receive has matched it. */
    SYNCHRONOUS,
    /** The program promises that the receive is posted. It may be treated as standard. */
    READY
  }

  private Mode mode = Mode.STANDARD;

  public SendRequest() {}

  /** Makes it a pending send of {@code bytes} packed bytes: the count times the type's size. */
  public void prepare(
      Communicator comm,
      int dest,
      int tag,
      Object base,
      long offset,
      long bytes,
      TypeMap type,
      Mode newMode) {
    address(comm, dest, tag);
    buffer(base, offset, bytes, type);
    mode = newMode;
  }

  public Mode mode() {
    return mode;
  }

  @Override
  public String toString() {
    return "a send of %d bytes to rank %d %s on %s"
        .formatted(bytes(), rank(), describe(tag()), comm());
  }
}
