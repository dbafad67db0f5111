package org.jmca.spi.osc;

/** What one member of a window tells another. Each kind is counted for each sender. */
public enum Signal {
  /** A step of a fence. */
  FENCE,
  /** The sender has exposed its memory to the receiver. */
  POST,
  /** The sender's accesses to the receiver are complete. */
  COMPLETE,
  /** A step of freeing the window. */
  FREE
}
