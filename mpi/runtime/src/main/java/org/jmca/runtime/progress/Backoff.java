package org.jmca.runtime.progress;

/**
 * How a waiting thread spends its time: it spins, then yields, then sleeps.
 *
 * @param spins how many fruitless polls come before the first yield
 * @param yieldNanos how long it yields between polls before it first sleeps
 */
public record Backoff(int spins, long yieldNanos) {
  /** With a core for each rank, the reply is worth waiting for. */
  public static final Backoff OWN_CORE = new Backoff(2_000, 2_000_000);

  /** With more ranks than cores, the rank that must answer may need this very core. */
  public static final Backoff SHARED_CORE = new Backoff(0, 500_000);

  @SuppressWarnings(
      "ThreadPriorityCheck") // Yielding is the point: nothing depends on it for order.
  static void giveWay() {
    Thread.yield();
  }
}
