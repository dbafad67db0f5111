package org.jmca.cli.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;
import org.jmca.cli.job.JobPlan;
import org.jmca.support.launch.ShellWords;
import org.jmca.support.linux.Hosts;

/** Works out what each rank of this host runs, and with which variables. */
final class HostPlanner {
  private final Installation installation;
  private final Map<String, String> environment;
  private final CpuBinding binding;
  private final int size;
  private final List<String> map = new ArrayList<>();

  /** {@code size} is the whole job's. */
  HostPlanner(
      Installation installation, Map<String, String> environment, CpuBinding binding, int size) {
    this.installation = installation;
    this.environment = environment;
    this.binding = binding;
    this.size = size;
  }

  /** A plan for each seat. The seats are in the order of their ranks. */
  List<JobPlan.Rank> plan(List<Segment> segments, List<Seat> seats, Map<String, String> ofJob)
      throws IOException {
    if (seats.isEmpty()) {
      return List.of();
    }
    Map<String, String> shared = new HashMap<>(ofJob);
    shared.put("OMPI_COMM_WORLD_LOCAL_SIZE", Integer.toString(seats.size()));
    List<String> bindings = binding.bindings(seats.size());
    List<JobPlan.Rank> ranks = new ArrayList<>();
    while (ranks.size() < seats.size()) {
      addRanks(segments.get(seats.get(ranks.size()).app()), seats, shared, bindings, ranks);
    }
    return ranks;
  }

  /** After {@link #plan}: a line on each rank, for {@code --display-map}. */
  List<String> map() {
    return map;
  }

  /** Adds those of the next seats that have this program. */
  private void addRanks(
      Segment segment,
      List<Seat> seats,
      Map<String, String> shared,
      List<String> bindings,
      List<JobPlan.Rank> ranks)
      throws IOException {
    segment.requireWorkingFolder();
    RankEnvironment own = new RankEnvironment(installation, segment, environment, shared);
    Programs programs = new Programs(installation, segment, own.whole());
    IntFunction<List<String>> commands = programs.commands(size, seats.size());
    if (programs.isJvm()) {
      own.prepareForJvm();
    } else {
      own.prepareForExecutable();
    }
    String name = String.valueOf(Path.of(segment.words.getFirst()).getFileName());
    String where = seats.size() == size ? "" : " on " + Hosts.localName();
    int app = seats.get(ranks.size()).app();
    for (int local = ranks.size(); local < seats.size() && seats.get(local).app() == app; local++) {
      Seat seat = seats.get(local);
      Map<String, String> variables =
          Map.of(
              "OMPI_COMMAND",
              name,
              "OMPI_COMM_WORLD_RANK",
              Integer.toString(seat.rank()),
              "OMPI_COMM_WORLD_LOCAL_RANK",
              Integer.toString(local),
              "OMPI_COMM_WORLD_NODE_RANK",
              Integer.toString(local));
      String cpus =
          !seat.slot().isEmpty()
              ? binding.bindingOf(seat.slot())
              : bindings.isEmpty() ? "" : bindings.get(local);
      List<String> command = commands.apply(seat.rank());
      ranks.add(own.rank(app, cpus.isEmpty() ? command : bind(command, cpus, programs), variables));
      String bound = cpus.isEmpty() ? " is not bound: " : " is bound to CPUs " + cpus + ": ";
      map.add("jmca: rank " + seat.rank() + where + bound + ShellWords.join(segment.words));
    }
  }

  private static List<String> bind(List<String> command, String cpus, Programs programs) {
    Path taskset = programs.findExecutable("taskset");
    if (taskset == null) {
      throw new CommandFailure("--bind-to needs the program taskset; leave it out or say none");
    }
    List<String> bound = new ArrayList<>(List.of(taskset.toString(), "-c", cpus));
    bound.addAll(command);
    return bound;
  }
}
