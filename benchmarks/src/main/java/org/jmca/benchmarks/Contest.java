package org.jmca.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jmca.benchmarks.Samples.Summary;

/** Takes a row's samples from all contenders in turn, and keeps those that can be compared. */
final class Contest {
  /** A job, and the kind of buffer that it uses. */
  record Contender(Library library, boolean direct, Job job) {}

  /** The contenders' times at one hop in nanoseconds, and jmca's garbage per operation. */
  record Outcome(Map<Contender, Summary> times, double hop, double garbage) {}

  private static final double SAMPLE_SECONDS = 0.015;
  private static final double WARM_UP_SECONDS = 1;
  private static final double CROWDS_WARM_UP_SECONDS = 10;
  private static final int MOST_ROUNDS_PER_SAMPLE = 20;

  private static final Duration TIME_TO_SETTLE = Duration.ofSeconds(8);

  private final int wanted;
  private final List<Double> hops = new ArrayList<>();

  /** Each contender is judged by its last {@code wanted} samples in one state. */
  Contest(int wanted) throws InterruptedException {
    this.wanted = wanted;
    for (int warmUp = 0; warmUp < 10; warmUp++) {
      Machine.hopNanos();
    }
    hop();
  }

  /** The share-th quantile of all hops seen, in nanoseconds. */
  double hopQuantile(double share) {
    double[] sorted = hops.stream().mapToDouble(hop -> hop).sorted().toArray();
    return sorted[(int) (share * (sorted.length - 1))];
  }

  Outcome run(Row row, List<Contender> contenders) throws IOException, InterruptedException {
    Map<Contender, Long> rounds = new LinkedHashMap<>();
    Map<Contender, Samples> samples = new LinkedHashMap<>();
    for (Contender contender : contenders) {
      rounds.put(contender, warmUp(row, contender));
      samples.put(contender, new Samples());
    }
    int firstHop = hops.size();
    long settled = System.nanoTime() + TIME_TO_SETTLE.toNanos();
    DoubleStream.Builder garbage = DoubleStream.builder();
    for (int round = 0; round < wanted * MOST_ROUNDS_PER_SAMPLE; round++) {
      for (Map.Entry<Contender, Samples> entry : samples.entrySet()) {
        Contender contender = entry.getKey();
        double before = hop();
        Job.Result result =
            contender.job().run(row, rounds.getOrDefault(contender, 1L), contender.direct());
        entry.getValue().add(result.seconds(), before, hop());
        if (contender.library() == Library.JMCA && !contender.direct()) {
          garbage.add(result.garbage());
        }
      }
      for (double hop : hops.subList(firstHop, hops.size())) {
        Map<Contender, Summary> times = summarise(samples, hop);
        boolean steady =
            times.values().stream().allMatch(time -> time.spread() <= Summary.WIDEST_SPREAD);
        if (times.size() == contenders.size() && (steady || System.nanoTime() > settled)) {
          double[] bytes = garbage.build().toArray();
          Arrays.sort(bytes);
          return new Outcome(times, hop, bytes[bytes.length / 2]);
        }
      }
    }
    throw new IOException(
        "the cores never kept one state in " + row.id() + "; is the machine busy?");
  }

  private Map<Contender, Summary> summarise(Map<Contender, Samples> samples, double hop) {
    Map<Contender, Summary> times = new LinkedHashMap<>();
    samples.forEach(
        (contender, all) -> {
          double[] taken = all.takenAt(hop);
          if (taken.length >= wanted) {
            times.put(
                contender,
                Summary.of(Arrays.copyOfRange(taken, taken.length - wanted, taken.length)));
          }
        });
    return times;
  }

  /** Runs the row until a JVM has compiled it, and returns the rounds that fill a sample. */
  private static long warmUp(Row row, Contender contender) throws IOException {
    // Ranks that share a core also share it with as many compilers.
    double ofJvms = row.setting() == Row.Setting.CROWD ? CROWDS_WARM_UP_SECONDS : WARM_UP_SECONDS;
    double budget = contender.library().isJava() ? ofJvms : 0;
    long rounds = 1;
    long began = System.nanoTime();
    while (true) {
      double seconds = contender.job().run(row, rounds, contender.direct()).round() * rounds;
      if (seconds >= SAMPLE_SECONDS / 2 && System.nanoTime() - began >= budget * 1e9) {
        return Math.max(1, Math.round(rounds * SAMPLE_SECONDS / seconds));
      }
      rounds = Math.max(1, Math.round(rounds * Math.min(10, SAMPLE_SECONDS / seconds)));
    }
  }

  private double hop() throws InterruptedException {
    hops.add(Machine.hopNanos());
    return hops.getLast();
  }
}
