package org.jmca.plm.local;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jmca.spi.plm.RankCommand;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.launch.RawBytes;
import org.jmca.support.launch.ShellWords;

/** Sets up the process of a planned rank. */
final class ProcessSetup {
  private static final String SHELL_NAME = "[A-Za-z_][A-Za-z0-9_]*";

  private final Path installation;
  private final Path jobFolder;

  ProcessSetup(Path installation, Path jobFolder) {
    this.installation = installation;
    this.jobFolder = jobFolder;
  }

  /** A JVM can pass only text to a process. If there is more, a shell starts the rank. */
  ProcessBuilder builder(RankCommand rank) throws IOException {
    ProcessBuilder builder = new ProcessBuilder().directory(rank.workingFolder().toFile());
    builder.environment().keySet().removeAll(rank.unset());
    Map<String, String> raw = new HashMap<>();
    for (Map.Entry<String, String> variable : variables(rank).entrySet()) {
      boolean isText = !RawBytes.areIn(variable.getValue());
      (isText ? builder.environment() : raw).put(variable.getKey(), variable.getValue());
    }
    if (raw.isEmpty() && !RawBytes.areIn(String.join(" ", rank.words()))) {
      return builder.command(rank.words());
    }
    Path script = jobFolder.resolve("start-" + rank.rank());
    Files.write(script, RawBytes.encode(script(raw, rank.words())));
    return builder.command("/bin/sh", script.toString());
  }

  private Map<String, String> variables(RankCommand rank) throws IOException {
    Map<String, String> variables = new HashMap<>(rank.variables());
    Path bin = rank.hasShim() ? ShimHome.binIn(jobFolder, installation) : null;
    if (bin != null) {
      variables.put("PATH", bin + File.pathSeparator + variables.get("PATH"));
    }
    return variables;
  }

  private String script(Map<String, String> variables, List<String> command) {
    List<String> lines = new ArrayList<>();
    lines.add(
        ShellWords.join(
            List.of(".", installation.resolve(LaunchProtocol.ENVIRONMENT_SCRIPT).toString())));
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
