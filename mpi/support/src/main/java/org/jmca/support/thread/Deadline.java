package org.jmca.support.thread;

import java.time.Duration;

/** The end of a time limit. */
public record Deadline(Duration limit, long endNanos) {
  public static Deadline after(Duration limit) {
    return new Deadline(limit, System.nanoTime() + limit.toNanos());
  }

  public boolean hasPassed() {
    return endNanos - System.nanoTime() <= 0;
  }

  public Duration left() {
    return Duration.ofNanos(Math.max(0, endNanos - System.nanoTime()));
  }

  /** The limit, such as "30 s". */
  @Override
  public String toString() {
    return limit.toMillisPart() == 0 ? limit.toSeconds() + " s" : limit.toMillis() + " ms";
  }
}
