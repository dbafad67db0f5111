package org.jmca.cli.job;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jmca.cli.RawBytes;
import org.jmca.cli.ShellWords;

/** Sets up the process of a planned rank. */
final class RankProcess {
  private RankProcess() {}

  /**
   * A JVM can pass only text to a process. If there is more, a shell starts the rank.
   *
   * @param script where to write that shell's commands
   */
  static ProcessBuilder builder(JobPlan.Rank rank, Path script) throws IOException {
    ProcessBuilder builder = new ProcessBuilder().directory(rank.workingFolder().toFile());
    builder.environment().keySet().removeAll(rank.unset());
    StringBuilder exports = new StringBuilder();
    for (Map.Entry<String, String> variable : rank.variables().entrySet()) {
      if (RawBytes.areIn(variable.getValue())) {
        String assignment = variable.getKey() + "=" + variable.getValue();
        exports.append(ShellWords.join(List.of("export", assignment))).append('\n');
      } else {
        builder.environment().put(variable.getKey(), variable.getValue());
      }
    }
    if (exports.isEmpty() && !RawBytes.areIn(String.join(" ", rank.command()))) {
      return builder.command(rank.command());
    }
    Files.write(script, RawBytes.encode(exports + "exec " + ShellWords.join(rank.command())));
    return builder.command("/bin/sh", script.toString());
  }
}
