package org.jmca.support.launch;

import java.util.BitSet;
import java.util.StringJoiner;

/** Some ranks, written as "rank 3" or "ranks 0-2,5". */
public final class RankSet {
  private final BitSet ranks = new BitSet();

  public static RankSet of(Iterable<Integer> members) {
    RankSet set = new RankSet();
    members.forEach(set::add);
    return set;
  }

  public void add(int rank) {
    ranks.set(rank);
  }

  public int size() {
    return ranks.cardinality();
  }

  @Override
  public String toString() {
    StringJoiner runs = new StringJoiner(",", size() == 1 ? "rank " : "ranks ", "");
    int first = ranks.nextSetBit(0);
    while (first >= 0) {
      int last = ranks.nextClearBit(first) - 1;
      runs.add(first == last ? Integer.toString(first) : first + "-" + last);
      first = ranks.nextSetBit(last + 1);
    }
    return runs.toString();
  }
}
