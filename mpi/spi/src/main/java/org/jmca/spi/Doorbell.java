package org.jmca.spi;

/** Wakes a rank that has gone to sleep waiting. */
@FunctionalInterface
public interface Doorbell {
  /**
   * Call it after publishing something that the rank may be waiting for. While the rank is awake it
   * costs one read. Any thread may call it, with or without a lock.
   */
  void ring();

  /** The same, and cheaper, for a caller that holds its own rank's lock. */
  default void ringLocked() {
    ring();
  }
}
