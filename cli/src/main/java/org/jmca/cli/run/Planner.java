package org.jmca.cli.run;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jmca.base.McaException;
import org.jmca.base.container.ParamSources;
import org.jmca.cli.command.CommandFailure;
import org.jmca.cli.command.Installation;
import org.jmca.cli.job.JobPlan;
import org.jmca.cli.job.OutputStyle;
import org.jmca.cli.job.OutputStyle.Flag;
import org.jmca.cli.remote.Helpers;
import org.jmca.spi.plm.RemoteHost;
import org.jmca.support.launch.JobIds;

/** Works out from a command line where each rank runs, and has each host plan its own. */
final class Planner {
  /** The launcher has a few threads for each rank, and a larger count is a slip of the hand. */
  static final int MAX_RANKS = 16_384;

  private final RunLine line;
  private final Installation installation;
  private final Map<String, String> environment;
  private final JobHosts hosts;
  private final Duration termGrace;

  Planner(
      RunLine line,
      Installation installation,
      Map<String, String> environment,
      JobHosts hosts,
      Duration termGrace) {
    this.hosts = hosts;
    this.termGrace = termGrace;
    this.line = line;
    this.installation = installation;
    this.environment = environment;
  }

  JobPlan plan() throws IOException, InterruptedException {
    Mapper mapper = new Mapper(line.placement);
    Map<String, RemoteHost> logins = new LinkedHashMap<>();
    Map<String, List<Seat>> seats = new LinkedHashMap<>();
    List<String> counts = new ArrayList<>();
    List<String> firstRanks = new ArrayList<>();
    RankFile rankFile = line.placement.rankFile;
    int size = 0;
    int slots = 0;
    for (int app = 0; app < line.segments.size(); app++) {
      List<Mapper.Capacity> capacities = hosts.capacities(app);
      int count = settleCount(line.segments.get(app), mapper, capacities, size);
      slots = Math.max(slots, slotsOf(capacities));
      firstRanks.add(Integer.toString(size));
      counts.add(Integer.toString(count));
      for (RemoteHost host :
          rankFile == null ? mapper.deal(capacities, count) : byRankFile(capacities, size, count)) {
        if (logins.putIfAbsent(host.name(), host) == null) {
          seats.put(host.name(), new ArrayList<>());
        }
        requireNonNull(seats.get(host.name()))
            .add(new Seat(size, app, rankFile == null ? "" : rankFile.slots().get(size)));
        size++;
      }
    }
    if (line.stdinRank >= size) {
      throw new CommandFailure("--stdin " + line.stdinRank + " is outside a job of " + size);
    }
    int universeSize = Math.max(size, slots);
    Map<String, String> shared = parameterVariables();
    shared.put("OMPI_COMM_WORLD_SIZE", Integer.toString(size));
    shared.put("OMPI_UNIVERSE_SIZE", Integer.toString(universeSize));
    shared.put("OMPI_NUM_APP_CTX", Integer.toString(line.segments.size()));
    shared.put("OMPI_APP_CTX_NUM_PROCS", String.join(" ", counts));
    shared.put("OMPI_FIRST_RANKS", String.join(" ", firstRanks));
    List<Seat> here = seats.getOrDefault(HostSlots.HERE.name(), List.of());
    if (line.threads) {
      shared.put("OMPI_COMM_WORLD_LOCAL_SIZE", Integer.toString(size));
      return planThreads(size, shared);
    }
    if (!hosts.areAllHere()) {
      shared.put("JMCA_MCA_mpi_join_other_hosts", "true"); // For the jobs that its ranks spawn.
    }
    HostPlanner planner =
        new HostPlanner(installation, environment, line.placement.binding(), size);
    List<JobPlan.Rank> ranks = planner.plan(line.segments, here, shared);
    List<JobPlan.Place> places = List.of();
    List<String> map = new ArrayList<>(line.showMap ? planner.map() : List.of());
    Helpers helpers = hosts.helpers();
    if (helpers != null) {
      RemotePlanner remote = new RemotePlanner(line, installation, environment, helpers, size);
      map.addAll(remote.prepare(logins.values(), seats, shared));
      places = remote.places();
      ranks = remote.among(ranks);
    }
    for (String note : map) {
      System.err.println(note);
    }
    return new JobPlan(
        line.jobName,
        ranks,
        universeSize,
        line.stdinRank,
        line.timeoutSeconds,
        line.stackTraces,
        line.outputStyle(),
        places,
        termGrace);
  }

  /** Gives a count to a segment without one. {@code before} ranks come ahead of its own. */
  private int settleCount(
      Segment segment, Mapper mapper, List<Mapper.Capacity> capacities, int before) {
    if (segment.count == 0 && line.segments.size() > 1 && segment.hosts.isEmpty()) {
      throw new CommandFailure(
          "with several programs each needs its own -n, and "
              + segment.words.getFirst()
              + " has none. A lone ':' always starts the next program.");
    }
    if (segment.count == 0) {
      segment.count =
          line.placement.rankFile == null
              ? mapper.defaultCount(capacities)
              : capacities.size() - before;
    }
    if (segment.count <= 0) {
      throw new CommandFailure("the hosts have no slots; give the number of ranks with -n");
    }
    if (HostSlots.sum(before, segment.count) > MAX_RANKS) {
      throw new CommandFailure(
          HostSlots.sum(before, segment.count) + " ranks are over the limit of " + MAX_RANKS);
    }
    return segment.count;
  }

  private static int slotsOf(List<Mapper.Capacity> capacities) {
    int slots = 0;
    for (Mapper.Capacity host : capacities) {
      slots = HostSlots.sum(slots, host.slots());
    }
    return slots;
  }

  private static List<RemoteHost> byRankFile(List<Mapper.Capacity> lines, int first, int count) {
    if (first + count > lines.size()) {
      throw new CommandFailure("the rank file has no line for rank " + lines.size());
    }
    return lines.subList(first, first + count).stream().map(Mapper.Capacity::host).toList();
  }

  /** One process, which tags its ranks' lines itself. */
  private JobPlan planThreads(int size, Map<String, String> variables) throws IOException {
    OutputStyle style = line.outputStyle();
    Set<Flag> flags = new HashSet<>(style.flags());
    boolean tagged = flags.remove(Flag.TAG);
    if (line.segments.size() > 1) {
      throw new CommandFailure("--threads runs one program, not " + line.segments.size());
    }
    if (line.survivesFailures) {
      throw new CommandFailure("--with-ft needs ranks that can die alone; leave --threads out");
    }
    if (line.stdinRank == JobPlan.EVERY_RANK) {
      throw new CommandFailure("--threads gives standard input to one rank, not to all");
    }
    if (line.placement.rankFile != null || !line.placement.binding().bindings(size).isEmpty()) {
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
    segment.requireWorkingFolder();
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
        new OutputStyle(flags, null, null),
        List.of(),
        termGrace);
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
}
