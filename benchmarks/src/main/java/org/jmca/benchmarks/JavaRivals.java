package org.jmca.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jmca.benchmarks.Contest.Contender;
import org.jmca.benchmarks.Samples.Summary;

/** jmca's processes beside its threads, and one MPJ program on jmca and on MPJ Express. */
final class JavaRivals {
  private static final List<Library> LIBRARIES =
      List.of(Library.JMCA, Library.THREADS, Library.FACADE, Library.MPJ);
  private static final int CROWD = 256;

  private JavaRivals() {}

  static void print(int samples, List<String> jmcaOptions)
      throws IOException, InterruptedException {
    if (!Library.MPJ.isInstalled()) {
      System.err.println("MPJ Express is left out: libmpj-java is not installed");
    }
    List<Library> libraries = LIBRARIES.stream().filter(Library::isInstalled).toList();
    System.out.print("\n| µs per operation |");
    libraries.forEach(library -> System.out.print(" " + library.title + " |"));
    System.out.println("\n" + "|---".repeat(libraries.size() + 1) + "|");
    List<Contender> contenders = new ArrayList<>();
    try {
      for (Library library : libraries) {
        contenders.add(
            new Contender(library, false, new Job(library, Row.Setting.SM, jmcaOptions)));
      }
      Contest contest = new Contest(samples);
      for (Row row : Row.all()) {
        if (row.id().matches("sm/(pingpong|barrier)/.*")) {
          System.out.print("| " + row.title() + " |");
          for (Summary time : contest.run(row, contenders).times().values()) {
            System.out.printf(" %.2f ±%.0f%% |", time.median() * 1e6, 100 * time.spread());
          }
          System.out.println();
        }
      }
    } finally {
      for (Contender contender : contenders) {
        contender.job().close();
      }
    }
  }

  /** The memory is the peak of the ranks' JVM, once all have finalized. */
  static void printCrowd(int samples, List<String> jmcaOptions)
      throws IOException, InterruptedException {
    List<String> command = Library.THREADS.command(Row.Setting.SM, "Crowd", jmcaOptions);
    command.set(command.lastIndexOf("-n") + 1, Integer.toString(CROWD));
    double[] seconds = new double[samples];
    double megabytes = 0;
    // The first run fills caches, and is not counted.
    for (int sample = -1; sample < samples; sample++) {
      long start = System.nanoTime();
      List<String> lines = Costs.output(command).lines().toList();
      seconds[Math.max(sample, 0)] = (System.nanoTime() - start) / 1e9;
      if (lines.stream().filter(line -> line.startsWith("hello")).distinct().count() != CROWD) {
        throw new IOException("not every rank said hello");
      }
      for (String line : lines) {
        if (line.startsWith("VmHWM")) {
          megabytes =
              Math.max(megabytes, Double.parseDouble(line.replaceAll("\\D", "")) * 1024 / 1e6);
        }
      }
    }

    Summary time = Summary.of(seconds);
    System.out.printf(
        "%nHello on %d threads, whole command: %.2f s ±%.0f%%, at most %.0f MB.%n",
        CROWD, time.median(), 100 * time.spread(), megabytes);
  }
}
