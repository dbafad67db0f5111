package org.jmca.cli.run;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jmca.base.McaException;
import org.jmca.base.container.ParamSources;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;
import org.jmca.cli.job.JobPlan;
import org.jmca.cli.job.OutputStyle;
import org.jmca.cli.job.OutputStyle.Flag;
import org.jmca.support.launch.JobIds;
import org.jmca.support.launch.ShellWords;

/** Works out from a command line what each rank runs, and with which variables. */
final class Planner {
  /** Far more JVMs than one machine can hold, so a larger count is a slip of the hand. */
  static final int MAX_RANKS = 16_384;

  private final RunLine line;
  private final Installation installation;
  private final Map<String, String> environment;

  Planner(RunLine line, Installation installation, Map<String, String> environment) {
    this.line = line;
    this.installation = installation;
    this.environment = environment;
  }

  JobPlan plan() throws IOException {
    int slots = settleCounts();
    int size = 0;
    List<String> counts = new ArrayList<>();
    List<String> firstRanks = new ArrayList<>();
    for (Segment segment : line.segments) {
      refuseOtherHosts(segment);
      firstRanks.add(Integer.toString(size));
      counts.add(Integer.toString(segment.count));
      size = (int) Math.min(Integer.MAX_VALUE, (long) size + segment.count);
    }
    if (size > MAX_RANKS) {
      throw new CommandFailure(size + " ranks are over the limit of " + MAX_RANKS + " on one host");
    }
    if (line.stdinRank >= size) {
      throw new CommandFailure("--stdin " + line.stdinRank + " is outside a job of " + size);
    }
    int universeSize = Math.max(size, slots);
    Map<String, String> shared = parameterVariables();
    shared.put("OMPI_COMM_WORLD_SIZE", Integer.toString(size));
    shared.put("OMPI_COMM_WORLD_LOCAL_SIZE", Integer.toString(size));
    shared.put("OMPI_UNIVERSE_SIZE", Integer.toString(universeSize));
    shared.put("OMPI_NUM_APP_CTX", Integer.toString(line.segments.size()));
    shared.put("OMPI_APP_CTX_NUM_PROCS", String.join(" ", counts));
    shared.put("OMPI_FIRST_RANKS", String.join(" ", firstRanks));
    if (line.threads) {
      return planThreads(size, shared);
    }
    List<JobPlan.Rank> ranks = new ArrayList<>();
    List<String> bindings = line.placement.bindings(size);
    for (int app = 0; app < line.segments.size(); app++) {
      addRanks(app, size, shared, bindings, ranks);
    }
    return new JobPlan(
        line.jobName,
        ranks,
        universeSize,
        line.stdinRank,
        line.timeoutSeconds,
        line.stackTraces,
        line.outputStyle());
  }

  /** One process, which tags its ranks' lines itself. */
  private JobPlan planThreads(int size, Map<String, String> variables) throws IOException {
    OutputStyle style = line.outputStyle();
    Set<Flag> flags = new HashSet<>(style.flags());
    boolean tagged = flags.remove(Flag.TAG);
    if (line.segments.size() > 1) {
      throw new CommandFailure("--threads runs one program, not " + line.segments.size());
    }
    if (!line.placement.bindings(size).isEmpty()) {
      throw new CommandFailure("--threads cannot bind ranks to cores; leave --bind-to out");
    }
    if (style.folder() != null
        || style.filePrefix() != null
        || !Set.of(Flag.MERGE_STDERR_TO_STDOUT, Flag.RAW).containsAll(flags)) {
      throw new CommandFailure(
          "of the output options, --threads takes only --tag-output and --merge-stderr-to-stdout");
    }
    Segment segment = line.segments.getFirst();
    if (line.jobName != null) {
      variables.put(JobIds.NAME_VARIABLE, line.jobName);
    }
    RankEnvironment own = new RankEnvironment(installation, segment, environment, variables);
    List<String> command =
        new Programs(installation, segment, own.whole())
            .jvm(1)
            .ofThreads(size, line.stdinRank, tagged);
    own.prepareForJvm();
    return new JobPlan(
        line.jobName,
        List.of(own.rank(JobPlan.ALL_RANKS, command, Map.of())),
        size,
        line.stdinRank < 0 ? -1 : 0,
        line.timeoutSeconds,
        line.stackTraces,
        new OutputStyle(flags, null, null));
  }

  /** Gives a count to a lone segment without one, and returns the slots. */
  private int settleCounts() throws IOException {
    int cores = line.placement.cores();
    int slots = 0;
    for (Segment segment : line.segments) {
      int own = segment.hosts.isEmpty() ? cores : segment.hosts.slots(cores);
      slots = Math.max(slots, own);
      if (segment.count == 0 && line.segments.size() > 1 && segment.hosts.isEmpty()) {
        throw new CommandFailure(
            "with several programs each needs its own -n, and "
                + segment.words.getFirst()
                + " has none. A lone ':' always starts the next program.");
      }
      if (segment.count == 0) {
        segment.count = line.placement.defaultCount(own);
      }
      if (segment.count == 0) {
        throw new CommandFailure("the hosts have no slots; give the number of ranks with -n");
      }
    }
    return slots;
  }

  private Map<String, String> parameterVariables() {
    Map<String, String> variables = new HashMap<>();
    if (!line.parameters.isEmpty() || !line.tuneFiles.isEmpty()) {
      try {
        variables.putAll(ParamSources.launchEnvironment(line.parameters, line.tuneFiles));
      } catch (McaException e) {
        throw new CommandFailure(String.valueOf(e.getMessage()));
      }
      // Wrapper scripts that were written for mpirun look for these.
      line.parameters.forEach((name, value) -> variables.put("OMPI_MCA_" + name, value));
    }
    return variables;
  }

  private void addRanks(
      int app,
      int size,
      Map<String, String> shared,
      List<String> bindings,
      List<JobPlan.Rank> ranks)
      throws IOException {
    Segment segment = line.segments.get(app);
    RankEnvironment own = new RankEnvironment(installation, segment, environment, shared);
    Programs programs = new Programs(installation, segment, own.whole());
    IntFunction<List<String>> commands = programs.commands(size);
    if (programs.isJvm()) {
      own.prepareForJvm();
    } else {
      own.prepareForExecutable();
    }
    String name = String.valueOf(Path.of(segment.words.getFirst()).getFileName());
    for (int i = 0; i < segment.count; i++) {
      int rank = ranks.size();
      List<String> command = commands.apply(rank);
      Map<String, String> variables = new HashMap<>(Map.of("OMPI_COMMAND", name));
      for (String kind : List.of("RANK", "LOCAL_RANK", "NODE_RANK")) {
        variables.put("OMPI_COMM_WORLD_" + kind, Integer.toString(rank));
      }
      List<String> bound =
          bindings.isEmpty() ? command : bind(command, bindings.get(rank), programs);
      ranks.add(own.rank(app, bound, variables));
      if (line.showMap) {
        String cpus =
            bindings.isEmpty() ? "is not bound" : "is bound to CPUs " + bindings.get(rank);
        System.err.println(
            "jmca: rank " + rank + " " + cpus + ": " + ShellWords.join(segment.words));
      }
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

  private void refuseOtherHosts(Segment segment) throws IOException {
    List<String> others = segment.hosts.others();
    if (others.isEmpty()) {
      return;
    }
    String program = ShellWords.join(underOtherLauncher(segment));
    String count = "-n " + segment.count;
    String hosts = ShellWords.join(List.of(segment.hosts.asOption()));
    throw new CommandFailure(
        """
        jmca run starts ranks on this machine only, and the hosts include %s.
        Let the cluster's launcher start them, with one of:
          srun --mpi=pmi2 %s %s
          mpiexec -hosts %s %s %s    # MPICH's or Intel's
          mpirun --host %s %s %s    # Open MPI's\
        """
            .formatted(
                String.join(", ", others.subList(0, Math.min(3, others.size()))),
                count,
                program,
                hosts,
                count,
                program,
                hosts,
                count,
                program));
  }

  private List<String> underOtherLauncher(Segment segment) {
    if (!segment.isJava()) {
      return segment.words;
    }
    List<String> words = segment.javaArguments();
    line.parameters.forEach((name, value) -> words.addFirst("-Djmca." + name + "=" + value));
    words.addAll(0, List.of(installation.home().resolve("bin/jmca").toString(), "java"));
    return words;
  }
}
