package org.jmca.cli.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jmca.base.TextFile;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.LineWords;
import org.jmca.cli.command.Options;
import org.jmca.support.launch.LaunchProtocol;

/** The hosts that a batch system has given to the job script. */
final class Allocation {
  private static final int MOST_HOSTS = 100_000;
  private static final Pattern REPEATED = Pattern.compile("(\\d+)(?:\\(x(\\d{1,5})\\))?");
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");

  /** The step of salloc's shell, which is no task. */
  private static final String INTERACTIVE_STEP = "4294967290";

  private Allocation() {}

  /** Empty outside an allocation, and in a process that is itself one of many in it. */
  static List<HostSlots> of(Map<String, String> environment) throws IOException {
    if (environment.containsKey(LaunchProtocol.RANK_VARIABLE)
        || !environment.getOrDefault("SLURM_STEP_ID", INTERACTIVE_STEP).equals(INTERACTIVE_STEP)) {
      return List.of();
    }
    String nodes =
        environment.getOrDefault(
            "SLURM_JOB_NODELIST", environment.getOrDefault("SLURM_NODELIST", ""));
    if (!nodes.isBlank()) {
      return ofSlurm(
          nodes,
          environment.getOrDefault(
              "SLURM_TASKS_PER_NODE", environment.getOrDefault("SLURM_JOB_CPUS_PER_NODE", "")));
    }
    List<HostSlots> hosts = new ArrayList<>();
    if (!environment.getOrDefault("PBS_NODEFILE", "").isBlank()) {
      for (List<String> line : lines("PBS_NODEFILE", environment)) {
        hosts.add(HostFile.item(line.getFirst(), 1, "PBS_NODEFILE"));
      }
    } else if (!environment.getOrDefault("PE_HOSTFILE", "").isBlank()) {
      for (List<String> line : lines("PE_HOSTFILE", environment)) {
        hosts.add(pair(line, 0, "PE_HOSTFILE"));
      }
    } else {
      List<String> words =
          LineWords.split(environment.getOrDefault("LSB_MCPU_HOSTS", ""), "LSB_MCPU_HOSTS");
      for (int at = 0; at < words.size(); at += 2) {
        hosts.add(pair(words, at, "LSB_MCPU_HOSTS"));
      }
    }
    return hosts;
  }

  /** Slurm writes {@code n[01-02,5],m} and {@code 4(x3),2}. */
  private static List<HostSlots> ofSlurm(String nodes, String tasks) {
    List<Integer> counts = new ArrayList<>();
    for (String item : tasks.isBlank() ? new String[0] : tasks.split(",", -1)) {
      Matcher run = REPEATED.matcher(item.strip());
      if (!run.matches()) {
        throw new CommandFailure("cannot read Slurm's tasks per node: '" + tasks + "'");
      }
      int times = run.group(2) == null ? 1 : Integer.parseInt(run.group(2));
      counts.addAll(
          Collections.nCopies(times, Options.number("Slurm's tasks per node", run.group(1), 0)));
    }
    List<String> names = new ArrayList<>();
    for (String pattern : nodes.strip().split(",(?![^\\[]*])", -1)) {
      expand(pattern, names);
    }
    List<HostSlots> hosts = new ArrayList<>();
    for (String name : names) {
      // srun wants the name in its own letter case.
      hosts.add(
          HostSlots.of(
              name, hosts.size() < counts.size() ? counts.get(hosts.size()) : HostSlots.PER_CORE));
    }
    return hosts;
  }

  private static void expand(String pattern, List<String> names) {
    int open = pattern.indexOf('[');
    int close = pattern.indexOf(']');
    if (names.size() == MOST_HOSTS || close < open || pattern.isEmpty()) {
      throw new CommandFailure("cannot read Slurm's node list at '" + pattern + "'");
    }
    if (open < 0) {
      names.add(pattern);
      return;
    }
    for (String item : pattern.substring(open + 1, close).split(",", -1)) {
      Matcher range = RANGE.matcher(item);
      if (!range.matches()) {
        throw new CommandFailure("cannot read Slurm's node list at '" + pattern + "'");
      }
      int last = Integer.parseInt(range.group(range.group(2) == null ? 1 : 2));
      for (int number = Integer.parseInt(range.group(1)); number <= last; number++) {
        String digits = String.format(Locale.ROOT, "%0" + range.group(1).length() + "d", number);
        expand(pattern.substring(0, open) + digits + pattern.substring(close + 1), names);
      }
    }
  }

  private static List<List<String>> lines(String variable, Map<String, String> environment)
      throws IOException {
    Path file = Path.of(environment.getOrDefault(variable, ""));
    List<List<String>> lines =
        TextFile.lines(file, variable, Options.MAX_FILE_MEBIBYTES).stream()
            .map(line -> LineWords.split(line, variable))
            .filter(words -> !words.isEmpty())
            .toList();
    if (lines.isEmpty()) {
      throw new CommandFailure(variable + " is " + file + ", which names no host");
    }
    return lines;
  }

  private static HostSlots pair(List<String> words, int at, String where) {
    String count = at + 1 < words.size() ? words.get(at + 1) : "";
    return HostFile.item(
        words.get(at), Options.number(where + ": the slots of " + words.get(at), count, 0), where);
  }
}
