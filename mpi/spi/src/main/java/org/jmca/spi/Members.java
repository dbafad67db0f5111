package org.jmca.spi;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable, ordered set of peers, given by their {@linkplain Peer#index() indexes}. */
public final class Members {
  private final int size;
  private final int first;
  // Null for a run of consecutive peers, so that a world costs nothing per rank.
  private final int @Nullable [] peers;

  private Members(int size, int first, int @Nullable [] peers) {
    this.size = size;
    this.first = first;
    this.peers = peers;
  }

  public static Members range(int firstPeer, int size) {
    return new Members(size, size == 0 ? 0 : firstPeer, null);
  }

  public static Members of(int... peers) {
    for (int rank = 1; rank < peers.length; rank++) {
      if (peers[rank] != peers[0] + rank) {
        return new Members(peers.length, 0, peers.clone());
      }
    }
    return range(peers.length == 0 ? 0 : peers[0], peers.length);
  }

  public int size() {
    return size;
  }

  /** The index of the peer that has this rank, which the caller has checked. */
  public int peer(int rank) {
    return peers == null ? first + rank : peers[rank];
  }

  /** The rank of a peer, or -1 if it is no member. */
  public int rankOf(int peer) {
    if (peers == null) {
      return peer >= first && peer - first < size ? peer - first : -1;
    }
    for (int rank = 0; rank < size; rank++) {
      if (peers[rank] == peer) {
        return rank;
      }
    }
    return -1;
  }

  /** The peers' indexes, in rank order. */
  public IntStream stream() {
    return peers == null ? IntStream.range(first, first + size) : Arrays.stream(peers);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Members that
        && size == that.size
        && first == that.first
        && Arrays.equals(peers, that.peers);
  }

  @Override
  public int hashCode() {
    return 31 * (31 * size + first) + Arrays.hashCode(peers);
  }
}
