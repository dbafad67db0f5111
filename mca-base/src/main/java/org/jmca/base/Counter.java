package org.jmca.base;

/**
 * A number that tools can read. It is a plain field: its writers share a lock, and a reader without
 * that lock may see an older value.
 */
public final class Counter {
  private long value;

  /** Adds one. */
  public void increment() {
    value++;
  }

  /** Adds an amount, which may be negative. */
  public void add(long amount) {
    value += amount;
  }

  /** Keeps the higher of the two values, which makes this a high-water mark. */
  public void raiseTo(long level) {
    value = Math.max(value, level);
  }

  /** The value. */
  public long get() {
    return value;
  }
}
