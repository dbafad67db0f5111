package org.jmca.spi.hook;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One rank's instance of a hook. The package's description has the contract. */
public interface HookModule {
  /** From now on it is in use. */
  default void start() {}

  /** Under the lock: a thread has waited in a call for 0.4 s. It notes that and returns. */
  default void onLongWait() {}

  /**
   * The program's main method has returned without Finalize.
   *
   * @param keepsAlive whether a thread keeps the rank's program from ending
   */
  default void onMainReturned(Thread main, Predicate<Thread> keepsAlive) {}

  /** Every rank is in Finalize, and no more messages will move. */
  default void onFinalize() {}

  /**
   * The JVM is about to end under the open rank. It is quick, and must not take the rank's lock.
   */
  default void beforeHalt() {}

  /** What {@code jmca ctl status} prints, or null to leave that to a hook of lower priority. */
  default @Nullable String status(boolean json) {
    return null;
  }
}
