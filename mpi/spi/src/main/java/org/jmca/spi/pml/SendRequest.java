package org.jmca.spi.pml;

import org.jmca.spi.Communicator;
import org.jmca.spi.datatype.TypeMap;

/** A send. It completes when its buffer may be reused. */
public final class SendRequest extends Transfer {
  /** When it may complete. */
  public enum Mode {
    STANDARD,
    /** Completes only once a receive has matched it. */
    SYNCHRONOUS,
    /** The program promises that the receive is posted. It may be treated as standard. */
    READY,
    /** A standard send of a copy, which the program does not wait for. */
    BUFFERED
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

  /** For a wrapper, before it passes the request on. */
  public void makeSynchronous() {
    mode = Mode.SYNCHRONOUS;
  }

  @Override
  public String toString() {
    return "a send of %d bytes to rank %d %s on %s"
        .formatted(bytes(), rank(), describe(tag()), comm());
  }
}
