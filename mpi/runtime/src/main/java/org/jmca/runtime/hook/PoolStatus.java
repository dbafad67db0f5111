package org.jmca.runtime.hook;

import java.util.Set;

/**
 * A rank's part in a pool of tasks. Its methods run under the rank's lock, and must take no other.
 */
public interface PoolStatus {
  /** For {@code jmca ctl status}. */
  String describe();

  /** Whether it has a task to run, apart from those on threads that wait in MPI. */
  default boolean isAtWork(Set<Thread> waiting) {
    return false;
  }

  /** Whether that thread's wait is for the results of tasks. */
  default boolean listensOn(Thread thread) {
    return false;
  }

  /** Whether a thread of the program waits for those results. */
  default boolean isAwaited() {
    return false;
  }
}
