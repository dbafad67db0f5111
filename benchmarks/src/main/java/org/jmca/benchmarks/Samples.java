package org.jmca.benchmarks;

import java.util.ArrayList;
import java.util.List;

/** One contender's times for one row, each with the cache-line hop before and after it. */
final class Samples {
  /** Hops within this factor of one another show the same state of the cores. */
  private static final double ALIKE = 1.3;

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

  /** The times, ascending, of the samples that began and ended at about this hop. */
  double[] takenAt(double hop) {
    return samples.stream()
        .filter(sample -> areAlike(sample.hopBefore(), hop) && areAlike(sample.hopAfter(), hop))
        .mapToDouble(Sample::seconds)
        .sorted()
        .toArray();
  }

  private static boolean areAlike(double one, double other) {
    return Math.max(one, other) <= ALIKE * Math.min(one, other);
  }
}
