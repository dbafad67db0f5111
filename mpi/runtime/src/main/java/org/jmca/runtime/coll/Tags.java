package org.jmca.runtime.coll;

/**
 * The tags of collectives, all below -1024. A persistent request keeps one for all of its starts,
 * from a range of its own so that it never meets the others when they wrap round.
 */
final class Tags {
  private static final int FIRST = -1025;
  private static final int RANGE = 1 << 29;

  private Tags() {}

  static int ofCall(long number) {
    return FIRST - (int) (number % RANGE);
  }

  /** Collectives on objects use no module, and are numbered apart. */
  static int ofObjects(long number) {
    return ofCall(number) - 2 * RANGE;
  }

  static int ofPersistent(long index) {
    return ofCall(index) - RANGE;
  }
}
