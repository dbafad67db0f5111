package org.jmca.ptl.pmi;

import java.io.IOException;
import java.nio.ByteBuffer;

/** The connection to the launcher. An interrupt does not disturb it. */
interface Wire {
  void send(byte[] line) throws IOException;

  /**
   * Adds at least one byte to a buffer, or returns false if none comes in time.
   *
   * @throws java.io.EOFException if the launcher has closed the connection
   */
  boolean receive(ByteBuffer into, int patienceMillis) throws IOException;

  /** Whether the launcher is known not to have read all that was sent. */
  default boolean isBacklogged() throws IOException {
    return false;
  }
}
