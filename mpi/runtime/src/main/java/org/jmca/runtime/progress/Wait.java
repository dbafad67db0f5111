package org.jmca.runtime.progress;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jspecify.annotations.Nullable;

/** One thread's wait, from its first sleep on. It is reused, so read it under the rank's lock. */
public final class Wait {
  @Nullable Thread thread;
  Progress.@Nullable Condition condition;
  int place;
  long number;
  long began;
  long looked;
  boolean isLong;
  boolean leads;
  boolean follows;
  List<Request> asked = List.of();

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

  /**
   * Whether it has found nothing to do since that time. A suspended thread has not. One that leaves
   * the looking to another has, unless a request is about to wake it.
   */
  public boolean hasBeenIdleSince(long time) {
    if (!follows) {
      return looked - time > 0;
    }
    return condition instanceof ArrivalCondition probe
        ? !probe.isMet()
        : asked.stream().noneMatch(Request::isMet);
  }

  /** Whether it has lasted for 0.4 s. */
  public boolean isLong() {
    return isLong;
  }
}
