package org.jmca.support.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Tells which launcher started this process when one runs inside another, whose variables it passes
 * on. The evidence is the environments that the process's ancestors started with.
 */
public final class NestedLaunchers {
  private static final Path PROCESSES = Path.of("/proc");

  /** What a launcher gives to each task for its link. */
  public enum Link {
    JMCA(LaunchProtocol.PORT_VARIABLE, LaunchProtocol.RANK_VARIABLE),
    PMI_DESCRIPTOR("PMI_FD", "PMI_RANK"),
    PMI_PORT("PMI_PORT", "PMI_ID"),
    PMIX("PMIX_NAMESPACE", "PMIX_RANK");

    private final String address;
    private final String rank;

    Link(String address, String rank) {
      this.address = address;
      this.rank = rank;
    }

    private boolean isIn(Map<String, String> environment) {
      return environment.containsKey(address);
    }

    private boolean isSame(Map<String, String> one, Map<String, String> other) {
      return Objects.equals(one.get(address), other.get(address))
          && Objects.equals(one.get(rank), other.get(rank));
    }
  }

  private NestedLaunchers() {}

  /** Whether the link is shown to belong to a launcher outside the one that started this task. */
  public static boolean isOuter(Link link, Map<String, String> environment) {
    List<Link> rivals = new ArrayList<>();
    for (Link other : Link.values()) {
      if (other != link && other.isIn(environment)) {
        rivals.add(other);
      }
    }
    String slurmTask = taskThatInherited(link, environment);
    if (rivals.isEmpty() && slurmTask.isEmpty()) {
      return false;
    }
    try {
      String pid = Files.readSymbolicLink(PROCESSES.resolve("self")).toString();
      for (; !pid.equals("0"); pid = parentOf(pid)) {
        Map<String, String> earlier = environmentOf(pid);
        if (!link.isSame(earlier, environment)) {
          return false;
        }
        if (pid.equals(slurmTask)
            || rivals.stream().anyMatch(rival -> !rival.isSame(earlier, environment))) {
          return true;
        }
      }
    } catch (IOException _) {
      // An ancestor is another user's, or outside this container.
    }
    return false;
  }

  /** The process id of a task of srun, if several have this link and it is not Slurm's. */
  private static String taskThatInherited(Link link, Map<String, String> environment) {
    boolean ofSlurm =
        link == Link.PMI_DESCRIPTOR
            || (link == Link.PMIX
                && environment.getOrDefault(link.address, "").startsWith("slurm"));
    return ofSlurm || environment.getOrDefault("SLURM_STEP_NUM_TASKS", "1").equals("1")
        ? ""
        : environment.getOrDefault("SLURM_TASK_PID", "");
  }

  private static String parentOf(String pid) throws IOException {
    // "pid (name) state parent ...", where the name may hold anything.
    String stat = Files.readString(PROCESSES.resolve(pid, "stat"), ISO_8859_1);
    return stat.substring(stat.lastIndexOf(')')).split(" ", -1)[2];
  }

  private static Map<String, String> environmentOf(String pid) throws IOException {
    Map<String, String> environment = new HashMap<>();
    String all = Files.readString(PROCESSES.resolve(pid, "environ"), ISO_8859_1);
    for (String entry : all.split("\0", -1)) {
      int equals = entry.indexOf('=');
      if (equals > 0) {
        environment.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
      }
    }
    return environment;
  }
}
