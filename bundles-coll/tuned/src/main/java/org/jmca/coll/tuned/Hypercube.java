package org.jmca.coll.tuned;

import org.jmca.spi.Communicator;

/**
 * The ranks as the corners of a hypercube, in order. Where there are too many, the first ones pair
 * up, and the odd rank of a pair stands at the corner for both.
 */
final class Hypercube {
  /** A power of two. */
  final int corners;

  /** The corner that this rank belongs to. */
  final int corner;

  /** Whether another rank stands there for it. */
  final boolean sitsOut;

  /** The other rank of its pair, or {@code PROC_NULL}. */
  final int mate;

  private final int pairs;

  Hypercube(int rank, int size) {
    corners = Integer.highestOneBit(size);
    pairs = size - corners;
    corner = cornerOf(rank);
    mate = rank < 2 * pairs ? rank ^ 1 : Communicator.PROC_NULL;
    sitsOut = mate > rank;
  }

  int cornerOf(int rank) {
    return rank < 2 * pairs ? rank / 2 : rank - pairs;
  }

  /** The rank that stands at a corner. */
  int rankAt(int other) {
    return other < pairs ? 2 * other + 1 : other + pairs;
  }

  /** The lowest rank that belongs to a corner; after the last corner, the number of ranks. */
  int firstRankOf(int other) {
    return other < pairs ? 2 * other : other + pairs;
  }

  /** The rank at the other end of an edge, whose direction is one bit. */
  int across(int bit) {
    return rankAt(corner ^ bit);
  }

  /** The corner whose bits are those of the given one in reverse. */
  int mirror(int other) {
    return Integer.reverse(other) >>> (Integer.numberOfLeadingZeros(corners) + 1);
  }
}
