package org.jmca.runtime.progress;

import static java.util.Objects.requireNonNull;

import org.jmca.spi.Progress;
import org.jspecify.annotations.Nullable;

/** One thread's wait, from its first sleep on. It is reused, so read it under the rank's lock. */
public final class Wait {
  @Nullable Thread thread;
  Progress.@Nullable Condition condition;
  long number;
  long began;
  long looked;
  boolean isLong;

  Wait() {}

  public Thread thread() {
    return requireNonNull(thread);
  }

  /** Only its own thread may ask whether it is met, as asking can move an operation on. */
  public Progress.Condition condition() {
    return requireNonNull(condition);
  }

  /** No other wait of this rank has the same. */
  public long number() {
    return number;
  }

  /** By {@link System#nanoTime}. */
  public long began() {
    return began;
  }

  /** When its thread last woke and found nothing to do. A suspended thread falls behind. */
  public long looked() {
    return looked;
  }

  /** Whether it has lasted for a second. */
  public boolean isLong() {
    return isLong;
  }
}
