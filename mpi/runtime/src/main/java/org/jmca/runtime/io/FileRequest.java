package org.jmca.runtime.io;

import org.jmca.spi.Request;

/** A non-blocking read or write. */
public final class FileRequest extends Request {
  private long bytes;
  private volatile boolean seen;

  FileRequest() {}

  /** The bytes moved, once it is complete. */
  public long bytes() {
    return bytes;
  }

  /** Notes that the program has learnt how it ended, so that close need not tell it. */
  public void markSeen() {
    seen = true;
  }

  boolean isSeen() {
    return seen;
  }

  void complete(long moved) {
    bytes = moved;
    complete();
  }

  @Override
  public String toString() {
    return "a file access";
  }
}
