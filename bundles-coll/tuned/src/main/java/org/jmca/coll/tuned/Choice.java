package org.jmca.coll.tuned;

/**
 * An algorithm with its settings, each of which is 0 for the algorithm's own default.
 *
 * @param fanout the number of chains, or the radix of a k-nomial tree
 * @param segmentBytes the size of the pieces that a message is pipelined in
 * @param maxRequests the transfers that a rank has under way at once
 */
record Choice(Algorithm algorithm, int fanout, long segmentBytes, int maxRequests) {
  private static final int USUAL_FANOUT = 4;
  private static final int USUAL_REQUESTS = 8;
  private static final long USUAL_SEGMENT = 128 << 10;

  /** Bounds a schedule's length, however small the segments are meant to be. */
  private static final int MOST_SEGMENTS = 1024;

  private static final Choice[] PLAIN = new Choice[Algorithm.values().length];

  static {
    for (Algorithm algorithm : Algorithm.values()) {
      PLAIN[algorithm.ordinal()] = new Choice(algorithm, 0, 0, 0);
    }
  }

  static Choice of(Algorithm algorithm) {
    return PLAIN[algorithm.ordinal()];
  }

  int width() {
    return fanout == 0 ? USUAL_FANOUT : fanout;
  }

  int window() {
    return maxRequests == 0 ? USUAL_REQUESTS : maxRequests;
  }

  /** Into how many segments to cut so many bytes, which can be cut into {@code most} at best. */
  int segments(long bytes, long most) {
    long size = segmentBytes == 0 ? USUAL_SEGMENT : segmentBytes;
    if (bytes <= size || most <= 1) {
      return 1;
    }
    return (int) Math.min(Math.ceilDiv(bytes, size), Math.min(most, MOST_SEGMENTS));
  }
}
