package org.jmca.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jmca.benchmarks.Samples.Summary;

/** What a job costs apart from its messages: start-up, memory, and processor time while waiting. */
final class Costs {
  private Costs() {}

  static void print(List<Library> libraries, int samples, List<String> jmcaOptions)
      throws IOException, InterruptedException {
    double[][] seconds = new double[libraries.size()][samples];
    // The first run of each fills caches, and is not counted.
    for (int sample = -1; sample < samples; sample++) {
      for (int i = 0; i < libraries.size(); i++) {
        long start = System.nanoTime();
        output(libraries.get(i).command(Row.Setting.SM, "Hello", jmcaOptions));
        seconds[i][Math.max(sample, 0)] = (System.nanoTime() - start) / 1e9;
      }
    }
    System.out.println("\n| Cost | Measured |\n|---|---|");
    for (int i = 0; i < libraries.size(); i++) {
      Arrays.sort(seconds[i]);
      Summary time = Summary.of(seconds[i]);
      System.out.printf(
          "| Hello on 2 ranks, whole command, %s | %.2f s ±%.0f%% |%n",
          libraries.get(i).title, time.median(), 100 * time.spread());
    }
    String[] idle =
        output(Library.JMCA.command(Row.Setting.SM, "Idle", jmcaOptions)).strip().split(" ", -1);
    System.out.printf("| Resident memory of an idle rank | %.0f MB |%n", Double.valueOf(idle[0]));
    System.out.printf("| CPU of a rank that has waited 1 s | %.1f%% |%n", Double.valueOf(idle[1]));
  }

  static String output(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String text = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " ended with " + process.exitValue());
    }
    return text;
  }
}
