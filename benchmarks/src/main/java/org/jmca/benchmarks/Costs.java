package org.jmca.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;

/** What a job costs apart from its messages: memory, and processor time while waiting. */
final class Costs {
  private Costs() {}

  static void print(List<String> jmcaOptions) throws IOException, InterruptedException {
    System.out.println("\n| Cost | Measured |\n|---|---|");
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
