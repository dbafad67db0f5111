package org.jmca.runtime.comm;

import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;

/** The algebra of groups. Every operation takes time linear in the sizes of its groups. */
public final class Groups {
  /** What {@link #translate} gives for a process that is not in the other group. */
  public static final int ABSENT = -1;

  private Groups() {}

  /** The members of the first group, then those of the second that the first lacks. */
  public static Members union(Members first, Members second) {
    Members added = difference(second, first);
    return Members.of(IntStream.concat(first.stream(), added.stream()).toArray());
  }

  /** The members of the first group that the second has too, in the first one's order. */
  public static Members intersection(Members first, Members second) {
    return Members.of(first.stream().filter(peers(second)::get).toArray());
  }

  /** The members of the first group that the second lacks, in the first one's order. */
  public static Members difference(Members group, Members others) {
    BitSet excluded = peers(others);
    return Members.of(group.stream().filter(peer -> !excluded.get(peer)).toArray());
  }

  /** The members with these distinct ranks, in the order given. */
  public static Members include(Members group, int[] ranks) {
    distinct(group, ranks);
    return Members.of(Arrays.stream(ranks).map(group::peer).toArray());
  }

  /** The members without these distinct ranks. */
  public static Members exclude(Members group, int[] ranks) {
    BitSet excluded = distinct(group, ranks);
    return Members.of(
        IntStream.range(0, group.size()).filter(r -> !excluded.get(r)).map(group::peer).toArray());
  }

  /** The ranks that triples of first rank, last rank and stride stand for. */
  public static int[] expand(Members group, int[][] ranges) {
    IntStream.Builder ranks = IntStream.builder();
    BitSet seen = new BitSet();
    for (int[] range : ranges) {
      if (range.length != 3 || range[2] == 0 || ((long) range[1] - range[0]) * range[2] < 0) {
        throw new MpiError(
            ErrorClass.RANK,
            "the range %s is not a first rank, a last rank and a stride that leads there"
                .formatted(Arrays.toString(range)));
      }
      long steps = ((long) range[1] - range[0]) / range[2];
      for (long step = 0; step <= steps; step++) {
        int rank = (int) (range[0] + step * range[2]);
        claim(group, rank, seen);
        ranks.add(rank);
      }
    }
    return ranks.build().toArray();
  }

  /** The ranks in {@code to} of some members of {@code from}. {@code PROC_NULL} stays as it is. */
  public static int[] translate(Members from, int[] ranks, Members to) {
    int[] rankOfPeer = new int[to.stream().max().orElse(-1) + 1];
    Arrays.fill(rankOfPeer, ABSENT);
    for (int rank = 0; rank < to.size(); rank++) {
      rankOfPeer[to.peer(rank)] = rank;
    }
    int[] translated = ranks.clone();
    for (int i = 0; i < ranks.length; i++) {
      if (ranks[i] != Communicator.PROC_NULL) {
        int peer = from.peer(checkRank(ranks[i], from.size()));
        translated[i] = peer < rankOfPeer.length ? rankOfPeer[peer] : ABSENT;
      }
    }
    return translated;
  }

  public static Similarity compare(Members first, Members second) {
    if (first.equals(second)) {
      return Similarity.IDENT;
    }
    return peers(first).equals(peers(second)) ? Similarity.SIMILAR : Similarity.UNEQUAL;
  }

  static int checkRank(int rank, int size) {
    if (rank < 0 || rank >= size) {
      throw new MpiError(ErrorClass.RANK, "rank " + rank + " is outside a group of " + size);
    }
    return rank;
  }

  private static BitSet distinct(Members group, int[] ranks) {
    BitSet seen = new BitSet();
    for (int rank : ranks) {
      claim(group, rank, seen);
    }
    return seen;
  }

  private static void claim(Members group, int rank, BitSet seen) {
    if (seen.get(checkRank(rank, group.size()))) {
      throw new MpiError(ErrorClass.RANK, "rank " + rank + " is listed twice");
    }
    seen.set(rank);
  }

  private static BitSet peers(Members group) {
    BitSet peers = new BitSet();
    group.stream().forEach(peers::set);
    return peers;
  }
}
