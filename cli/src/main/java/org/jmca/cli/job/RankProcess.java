package org.jmca.cli.job;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jmca.cli.Installation;
import org.jmca.cli.RawBytes;
import org.jmca.cli.ShellWords;

/** Sets up the process of a planned rank. */
final class RankProcess {
  private static final String SHELL_NAME = "[A-Za-z_][A-Za-z0-9_]*";

  private RankProcess() {}

  /** A JVM can pass only text to a process. If there is more, a shell starts the rank. */
  static ProcessBuilder builder(JobPlan.Rank rank, Path jobFolder, int index) throws IOException {
    ProcessBuilder builder = new ProcessBuilder().directory(rank.workingFolder().toFile());
    builder.environment().keySet().removeAll(rank.unset());
    Map<String, String> raw = new HashMap<>();
    for (Map.Entry<String, String> variable : variables(rank, jobFolder).entrySet()) {
      boolean isText = !RawBytes.areIn(variable.getValue());
      (isText ? builder.environment() : raw).put(variable.getKey(), variable.getValue());
    }
    if (raw.isEmpty() && !RawBytes.areIn(String.join(" ", rank.command()))) {
      return builder.command(rank.command());
    }
    Path script = jobFolder.resolve("start-" + index);
    Files.write(script, RawBytes.encode(script(raw, rank.command())));
    return builder.command("/bin/sh", script.toString());
  }

  private static Map<String, String> variables(JobPlan.Rank rank, Path jobFolder)
      throws IOException {
    Map<String, String> variables = new HashMap<>(rank.variables());
    Path bin = rank.hasShim() ? ShimHome.binIn(jobFolder) : null;
    if (bin != null) {
      variables.put("PATH", bin + File.pathSeparator + variables.get("PATH"));
    }
    return variables;
  }

  private static String script(Map<String, String> variables, List<String> command)
      throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add(ShellWords.join(List.of(".", Installation.locate().environmentScript().toString())));
    List<String> words = new ArrayList<>();
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      String assignment = variable.getKey() + "=" + variable.getValue();
      if (variable.getKey().matches(SHELL_NAME)) {
        lines.add(ShellWords.join(List.of("export", assignment)));
      } else {
        words.add(assignment);
      }
    }
    if (!words.isEmpty()) {
      words.addAll(0, List.of("env", "--"));
      if (command.getFirst().contains("=")) { // env would take it for one more variable.
        words.addAll(List.of("nice", "-n", "0"));
      }
    }
    words.addAll(command);
    lines.add("exec_whole " + ShellWords.join(words));
    return String.join("\n", lines);
  }
}
