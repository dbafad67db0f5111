package org.jmca.coll.tuned;

import java.util.Locale;

/** Open MPI's names for algorithms. What a name means depends on the function. */
enum Algorithm {
  IGNORE,
  ALLGATHER_REDUCE,
  BASIC_LINEAR,
  BINARY,
  BINARY_TREE,
  BINOMIAL,
  BRUCK,
  BUTTERFLY,
  CHAIN,
  DEFAULT,
  DOUBLE_RING,
  IN_ORDER_BINARY,
  KNOMIAL,
  LINEAR,
  LINEAR_NB,
  LINEAR_SYNC,
  MODIFIED_BRUCK,
  NEIGHBOR,
  NON_OVERLAPPING,
  NONOVERLAPPING,
  PAIRWISE,
  PIPELINE,
  RABENSEIFNER,
  RECURSIVE_DOUBLING,
  RECURSIVE_HALVING,
  RING,
  SCATTER_ALLGATHER,
  SCATTER_ALLGATHER_RING,
  SEGMENTED_RING,
  SPLIT_BINARY_TREE,
  TREE,
  TWO_PROC;

  String lowerCase() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** As parameters spell it. */
  String label() {
    boolean hyphenated = this == IN_ORDER_BINARY || this == NON_OVERLAPPING;
    return hyphenated ? lowerCase().replaceFirst("_", "-") : lowerCase();
  }
}
