package org.jmca.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** One contender's times for one row, each with the cache-line hop before and after it. */
final class Samples {
  /** A hop this much above the machine's quickest means that the cores are in their slow state. */
  private static final double SLOW = 1.8;

  private record Sample(double seconds, double hopBefore, double hopAfter) {}

  /** A median, and half the distance between the quartiles as a share of it. */
  record Summary(double median, double spread) {
    static Summary of(double[] sorted) {
      double median = quantile(sorted, 0.5);
      return new Summary(median, (quantile(sorted, 0.75) - quantile(sorted, 0.25)) / 2 / median);
    }

    private static double quantile(double[] sorted, double share) {
      double place = share * (sorted.length - 1);
      return (sorted[(int) Math.floor(place)] + sorted[(int) Math.ceil(place)]) / 2;
    }
  }

  private final List<Sample> samples = new ArrayList<>();

  void add(double seconds, double hopBefore, double hopAfter) {
    samples.add(new Sample(seconds, hopBefore, hopAfter));
  }

  /** The times, ascending, of the samples that began and ended in one state. */
  double[] taken(boolean slow, double quickestHop) {
    double border = SLOW * quickestHop;
    return samples.stream()
        .filter(s -> s.hopBefore() > border == slow && s.hopAfter() > border == slow)
        .mapToDouble(Sample::seconds)
        .sorted()
        .toArray();
  }
}
