package org.jmca.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One contender's times for one row, each with the cache-line hop before and after it. */
final class Samples {
  /** Hops within this factor of one another show the same state of the cores. */
  private static final double ALIKE = 1.3;

  private record Sample(double seconds, double hopBefore, double hopAfter) {}

  /** A median, and half the distance between the quartiles as a share of it. */
  record Summary(double median, double spread) {
    /** A wider one says more of the machine or the compiler than of the library. */
    static final double WIDEST_SPREAD = 0.15;

    static Summary of(double[] times) {
      double[] sorted = times.clone();
      Arrays.sort(sorted);
      double median = quantile(sorted, 0.5);
      return new Summary(median, (quantile(sorted, 0.75) - quantile(sorted, 0.25)) / 2 / median);
    }

    /** The median in some unit, with its spread. */
    String cell(double unitsPerSecond) {
      return "%s ±%.0f%%".formatted(digits(median * unitsPerSecond, 3), 100 * spread);
    }

    /** The ratio of two medians, unless their spreads could account for it. */
    String over(Summary other) {
      double ratio = median / other.median;
      double doubt = spread + other.spread;
      if (Math.max(ratio, 1 / ratio) - 1 > doubt) {
        return digits(ratio, 2);
      }
      return doubt > 2 * WIDEST_SPREAD ? "unsteady" : "level";
    }

    private static String digits(double number, int significant) {
      return BigDecimal.valueOf(number).round(new MathContext(significant)).toPlainString();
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

  /** The times, oldest first, of the samples that began and ended at about this hop. */
  double[] takenAt(double hop) {
    return samples.stream()
        .filter(sample -> areAlike(sample.hopBefore(), hop) && areAlike(sample.hopAfter(), hop))
        .mapToDouble(Sample::seconds)
        .toArray();
  }

  private static boolean areAlike(double one, double other) {
    return Math.max(one, other) <= ALIKE * Math.min(one, other);
  }
}
