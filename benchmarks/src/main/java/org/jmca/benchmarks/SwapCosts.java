package org.jmca.benchmarks;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What a busy job of 2 ranks sees of {@code jmca ctl update}. Each sample is a new job. */
final class SwapCosts {
  static final List<String> COMPONENTS = List.of("btl/sm", "pml/ob1", "coll/tuned", "ptl/tcp");
  private static final String JMCA = System.getProperty("compare.jmca");

  private record Reading(double pauseMillis, double latencyMicros) {}

  private record Sample(Reading before, Reading after) {}

  private SwapCosts() {}

  static void print(List<String> components, int samples, List<String> jmcaOptions)
      throws IOException, InterruptedException {
    System.out.println(
        "\n| Update of | Longest pause, ms: median | worst | with no swap | 8 B latency before, µs"
            + " | after | after ÷ before |\n|---|---|---|---|---|---|---|");
    for (String component : components) {
      List<Sample> taken = new ArrayList<>();
      for (int i = 0; i < samples; i++) {
        taken.add(sample(component, jmcaOptions));
      }
      System.out.printf(
          "| %s | %.0f | %.0f | %.0f | %.3f | %.3f | %.2f |%n",
          component,
          median(taken, one -> one.after().pauseMillis()),
          taken.stream().mapToDouble(one -> one.after().pauseMillis()).max().orElseThrow(),
          median(taken, one -> one.before().pauseMillis()),
          median(taken, one -> one.before().latencyMicros()),
          median(taken, one -> one.after().latencyMicros()),
          median(taken, one -> one.after().latencyMicros() / one.before().latencyMicros()));
    }
  }

  private static Sample sample(String component, List<String> jmcaOptions)
      throws IOException, InterruptedException {
    String name = "compare-" + ProcessHandle.current().pid();
    List<String> options = new ArrayList<>(jmcaOptions);
    options.addAll(List.of("--job-name", name));
    Path jar =
        Path.of(System.getProperty("jmca.home"), "components")
            .resolve("mca-" + component.replace('/', '-') + ".jar");
    Process job =
        new ProcessBuilder(Library.JMCA.command(Row.Setting.SM, "Swapped", options))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (Writer orders = job.outputWriter()) {
      read(job, orders); // which holds the job's own warm-up
      Reading before = read(job, orders);
      Costs.output(List.of(JMCA, "ctl", "--job", name, "update", jar.toString()));
      return new Sample(before, read(job, orders));
    } finally {
      job.waitFor();
    }
  }

  private static Reading read(Process job, Writer orders) throws IOException {
    orders.write('\n');
    orders.flush();
    String line = job.inputReader().readLine();
    if (line == null) {
      throw new IOException("the job ended early");
    }
    String[] words = line.split(" ", -1);
    return new Reading(Double.parseDouble(words[0]), Double.parseDouble(words[1]));
  }

  private static double median(List<Sample> samples, ToDoubleFunction<Sample> figure) {
    return Samples.Summary.of(samples.stream().mapToDouble(figure).toArray()).median();
  }
}
