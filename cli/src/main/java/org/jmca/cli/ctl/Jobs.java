package org.jmca.cli.ctl;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jmca.cli.command.CommandFailure;
import org.jmca.runtime.control.ToolSocket;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.thread.Deadline;
import org.jspecify.annotations.Nullable;

/** Finds this user's running jobs by their sockets. */
final class Jobs {
  private static final Duration START_UP = Duration.ofSeconds(10);
  private static final Duration REST = Duration.ofMillis(50);

  private final List<ToolSocket> toolSockets = new ArrayList<>();
  private boolean someStarting;

  Jobs(JobFolders folders) throws IOException {
    for (Path folder : folders.running()) {
      List<ToolSocket> found = ToolSocket.find(folder);
      someStarting |= found.isEmpty();
      toolSockets.addAll(found);
    }
    toolSockets.sort(Comparator.comparing(ToolSocket::jobName).thenComparing(ToolSocket::jobId));
  }

  /**
   * The sockets of the job with this name or id, or of the only job. It waits a little for a job
   * that has not come through Init.
   */
  static List<ToolSocket> find(JobFolders folders, @Nullable String wanted)
      throws IOException, InterruptedException {
    Deadline deadline = Deadline.after(START_UP);
    Jobs jobs = new Jobs(folders);
    while (jobs.matching(wanted).isEmpty() && jobs.someStarting && !deadline.hasPassed()) {
      Thread.sleep(REST);
      jobs = new Jobs(folders);
    }
    List<ToolSocket> found = jobs.matching(wanted);
    long count = found.stream().map(ToolSocket::jobId).distinct().count();
    if (count == 1) {
      return found;
    }
    String named = wanted == null ? "" : " named '" + wanted + "'";
    String problem =
        count == 0
            ? "no job" + named + " is running on this host"
            : count + " jobs" + named + " are running; choose one with --job NAME or --job ID";
    if (count == 0 && jobs.someStarting) {
      problem += ", though one has yet to call MPI.Init";
    }
    throw new CommandFailure(1, (problem + "\n" + jobs.table()).strip());
  }

  /** Empty if there is no job. */
  String table() {
    if (toolSockets.isEmpty()) {
      return "";
    }
    int width =
        toolSockets.stream()
            .mapToInt(toolSocket -> toolSocket.jobName().length())
            .max()
            .orElseThrow();
    String row = "%-" + Math.max(width, "NAME".length()) + "s  %5s  %s\n";
    return row.formatted("NAME", "RANKS", "ID")
        + toolSockets.stream()
            .map(
                toolSocket ->
                    row.formatted(toolSocket.jobName(), toolSocket.size(), toolSocket.jobId()))
            .distinct()
            .collect(Collectors.joining());
  }

  private List<ToolSocket> matching(@Nullable String wanted) {
    return toolSockets.stream()
        .filter(
            toolSocket ->
                wanted == null
                    || wanted.equals(toolSocket.jobName())
                    || wanted.equals(toolSocket.jobId()))
        .toList();
  }
}
