package org.jmca.spi;

/** Hears, under the rank's lock, when what is kept for a peer of another job may go. */
public interface PartingListener {
  /**
   * Nothing is under way in either direction, and the peer hears the same unless it has ended. If
   * the two talk again, both count from zero.
   */
  default void parted(int peer) {}

  /** This index will never be used again. Should that process come back, it gets another. */
  default void forgotten(int peer) {}
}
