package org.jmca.runtime.hook;

/**
 * A rank's part in a pool of tasks. Both methods run under the rank's lock, and must take no other.
 */
public interface PoolStatus {
  /** For {@code jmca ctl status}. */
  String describe();

  /** Whether it has tasks, which the rank's waits do not show. */
  boolean isAtWork();
}
