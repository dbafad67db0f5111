package org.jmca.hook.report;

import java.util.List;
import java.util.function.ToLongFunction;

/**
 * A job that has ended.
 *
 * @param failure what the launcher said of its end, if anything
 * @param ranks those that left figures, in order; at least one
 */
record Run(
    String name, String command, int size, int status, String failure, List<RankReport> ranks) {

  long sum(ToLongFunction<RankReport> figure) {
    return ranks.stream().mapToLong(figure).sum();
  }

  long max(ToLongFunction<RankReport> figure) {
    return ranks.stream().mapToLong(figure).max().orElse(0);
  }

  /** A counter's sum over the ranks. */
  long counted(String counter) {
    return sum(rank -> rank.counters().getOrDefault(counter, 0L));
  }
}
