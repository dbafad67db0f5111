package org.jmca.runtime.comm;

import java.util.Arrays;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/** An immutable list of the far ends of some edges, with their weights. */
public final class Edges {
  private final int[] ranks;
  private final int[] weights;

  /** Without weights, each edge weighs 1. */
  public Edges(int[] ranks, int @Nullable [] weights, int groupSize) {
    if (weights != null && weights.length < ranks.length) {
      throw new MpiError(
          ErrorClass.ARG, weights.length + " weights are too few for " + ranks.length + " edges");
    }
    this.ranks = ranks.clone();
    this.weights = new int[ranks.length];
    Arrays.setAll(this.weights, edge -> weights == null ? 1 : weights[edge]);
    for (int edge = 0; edge < ranks.length; edge++) {
      Groups.checkRank(rank(edge), groupSize);
      if (weight(edge) < 0) {
        throw new MpiError(ErrorClass.ARG, "the weight " + weight(edge) + " is negative");
      }
    }
  }

  public int size() {
    return ranks.length;
  }

  public int rank(int edge) {
    return ranks[edge];
  }

  public int weight(int edge) {
    return weights[edge];
  }

  int[] ranks() {
    return ranks;
  }
}
