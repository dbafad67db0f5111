package org.jmca.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.jmca.base.util.ResourceShortages;
import org.jmca.cli.job.FirstFailure.Failure;
import org.jmca.cli.job.RankState.Stage;
import org.jmca.spi.plm.PlmModule;
import org.jmca.spi.plm.RankCommand;
import org.jmca.spi.plm.RankProcesses;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.launch.JobIds;
import org.jmca.support.launch.LaunchProtocol;
import org.jspecify.annotations.Nullable;

/** One run of a plan, from the first rank's start to the report. */
public final class Job {
  private static final int TIMED_OUT = 110;
  private static final int CANNOT_START = 126;
  private static final int PIPE_CLOSED = Signals.STATUS_BASE + 13;

  /** Two pipes and a link. The rest is enough for the launcher's own files, and for a rank's. */
  private static final int DESCRIPTORS_PER_RANK = 3;

  private static final int OTHER_DESCRIPTORS = 100;
  private static final long SECOND = 1_000_000_000L;
  private static final long TICK_MILLIS = 200;
  private static final long ENDING_TICK_MILLIS = 10;

  /** How long a process may outlive its link before we stop waiting for its status. */
  private static final long LINKLESS_NANOS = SECOND;

  /** What follows the ranks' end, while the job's folder is still there. */
  public interface Epilogue {
    /** {@code failure} is what the user was told, or empty. Returns the status to exit with. */
    int run(Path jobFolder, int status, String failure);
  }

  private sealed interface Event {}

  private record Exited(RankState rank, Process process, long time) implements Event {}

  private record Signalled(String name) implements Event {}

  private record SpawnerDied() implements Event {}

  private record HostLost(int status, String report) implements Event {}

  private record OutputFailed(IOException cause) implements Event {}

  private final JobPlan plan;
  private final List<RankState> ranks;
  private final FirstFailure verdict;
  private final RankService service;
  private final LinkServer server;
  private final RankProcesses processes;
  private final JobOutput output;
  private final Queue<Event> events = new ConcurrentLinkedQueue<>();
  private final long start = System.nanoTime();
  private int running;
  private boolean interrupted;

  private Job(
      JobPlan plan,
      List<RankState> ranks,
      FirstFailure verdict,
      RankService service,
      LinkServer server,
      RankProcesses local,
      @Nullable OtherHosts others) {
    this.plan = plan;
    this.ranks = ranks;
    this.verdict = verdict;
    this.service = service;
    this.server = server;
    this.processes =
        others == null
            ? local
            : others.beside(
                local, server.port(), (status, report) -> post(new HostLost(status, report)));
    this.output = new JobOutput(plan.output(), cause -> post(new OutputFailed(cause)));
  }

  /**
   * Runs the job and returns the exit status. If this throws, the plm ends the ranks.
   *
   * @param folder the job's, which is named by its id. It is removed
   */
  public static int run(
      JobPlan plan,
      Path folder,
      PlmModule plm,
      @Nullable OtherHosts others,
      @Nullable Epilogue epilogue)
      throws IOException, InterruptedException {
    RankProcesses processes = launch(plm, folder);
    String id = String.valueOf(folder.getFileName());
    String secret = JobIds.newSecret();
    List<RankState> ranks = new ArrayList<>();
    for (JobPlan.Rank rank : plan.ranks()) {
      ranks.add(new RankState(ranks.size(), rank.appNumber()));
    }
    for (int rank = 0; rank < plan.places().size(); rank++) {
      ranks.get(rank).place = plan.places().get(rank);
      ranks.get(rank).values.put(LaunchProtocol.HOST_KEY, ranks.get(rank).host().getBytes(UTF_8));
    }
    FirstFailure verdict = new FirstFailure();
    String name = plan.name() == null ? id : plan.name();
    RankService service =
        new RankService(
            new RankService.Identity(id, name, plan.universeSize(), folder), ranks, verdict);
    if (others != null) {
      service.tell(others);
    }
    int status;
    try (LinkServer server = new LinkServer(secret, ranks.size(), service)) {
      Job job = new Job(plan, ranks, verdict, service, server, processes, others);
      Signals.handle(signal -> job.post(new Signalled(signal)));
      SpawnerLink.onDeath(() -> job.post(new SpawnerDied()));
      job.startRanks(secret, folder);
      status = job.supervise();
    }
    if (epilogue != null) {
      Failure failure = verdict.close();
      status = epilogue.run(folder, status, failure == null ? "" : failure.report());
    }
    JobFolders.remove(folder);
    processes.finish();
    return status;
  }

  /** A lack of descriptors can be told only now, before the launcher has closed anything. */
  private static RankProcesses launch(PlmModule plm, Path folder) throws IOException {
    try {
      return plm.launch(folder);
    } catch (IOException failure) {
      String shortage = ResourceShortages.ofDescriptors(failure);
      throw shortage == null ? failure : new IOException(shortage, failure);
    }
  }

  private void startRanks(String secret, Path folder) {
    List<OutputStream> piped = new ArrayList<>();
    for (RankState rank : ranks) {
      Map<String, String> link =
          Map.of(
              LaunchProtocol.PORT_VARIABLE,
              Integer.toString(server.port()),
              LaunchProtocol.SECRET_VARIABLE,
              secret,
              LaunchProtocol.FOLDER_VARIABLE,
              folder.toString(),
              LaunchProtocol.RANK_VARIABLE,
              Integer.toString(rank.rank));
      boolean merges = plan.output().has(OutputStyle.Flag.MERGE_STDERR_TO_STDOUT);
      RankCommand command =
          plan.ranks().get(rank.rank).toCommand(rank.rank, link, inputOf(rank), merges);
      try {
        Process process = processes.start(command);
        watch(rank, process);
        if (command.input() == RankCommand.Input.PIPED) {
          piped.add(process.getOutputStream());
        }
      } catch (IOException e) {
        verdict.consider(Failure.outside(CANNOT_START, rank.report("could not start: " + why(e))));
      }
      handleEvents();
      if (verdict.isDue()) {
        return;
      }
    }
    if (!piped.isEmpty()) {
      InputCopier.start(piped);
    }
  }

  private RankCommand.Input inputOf(RankState rank) {
    if (plan.stdinRank() == rank.rank) {
      return rank.isRemote() ? RankCommand.Input.PIPED : RankCommand.Input.INHERITED;
    }
    return plan.stdinRank() == JobPlan.EVERY_RANK
        ? RankCommand.Input.PIPED
        : RankCommand.Input.NONE;
  }

  private String why(IOException notStarted) {
    String shortage = ResourceShortages.ofDescriptors(notStarted);
    int needed = DESCRIPTORS_PER_RANK * ranks.size() + OTHER_DESCRIPTORS;
    return shortage == null ? notStarted.toString() : shortage + " to at least " + needed;
  }

  private void watch(RankState rank, Process process) throws IOException {
    rank.process = process;
    running++;

    Thread.ofPlatform().daemon().name("jmca-wait").start(() -> awaitExit(rank, process));

    output.connect(rank, process);
  }

  /** Not Process.onExit, which can wait behind a pipe that the rank's children hold open. */
  private void awaitExit(RankState rank, Process process) {
    try {
      process.waitFor();
      post(new Exited(rank, process, System.nanoTime()));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private int supervise() throws IOException, InterruptedException {
    while (!verdict.isDue() && anyAtWork()) {
      step(verdict.hasFailure() ? ENDING_TICK_MILLIS : TICK_MILLIS);
      noticeDeserters();
      int limit = plan.timeoutSeconds();
      if (limit > 0 && System.nanoTime() - start > limit * SECOND && !verdict.hasFailure()) {
        String stacks = plan.stacksOnTimeout() ? "\n" + stacks() : "";
        verdict.consider(
            Failure.outside(
                TIMED_OUT, "the job reached its time limit of " + limit + " s" + stacks));
      }
    }
    if (verdict.close() != null) {
      endRanks();
    }
    boolean drained = drainOutput();
    Failure failure = verdict.close();
    if (failure == null) {
      return 0;
    }
    if (drained && !failure.report().isEmpty() && !SpawnerLink.handOver(failure.report())) {
      output.report("jmca: " + failure.report());
    }
    return failure.status();
  }

  private boolean anyAtWork() {
    for (RankState rank : ranks) {
      if (rank.process != null && !rank.exited && rank.stage != Stage.ABORTED) {
        return true;
      }
    }
    return false;
  }

  /** Finds the failures that no single event shows: a rank is gone that others still need. */
  private void noticeDeserters() {
    long now = System.nanoTime();
    for (RankState rank : ranks) {
      if (rank.exited && rank.stage == Stage.BEFORE_INIT && service.anyJoined()) {
        fail(rank, now, 1, "exited without calling Init, which other ranks have called");
      } else if (rank.exited && service.isAwaited(rank)) {
        fail(rank, now, 1, "exited while other ranks were waiting for it");
      } else if (rank.linkLost != null && now - rank.linkLost > LINKLESS_NANOS) {
        fail(rank, rank.linkLost, 1, "left the job without calling Finalize");
      }
    }
  }

  private void exited(RankState rank, Process process, long time) {
    rank.exited = true;
    service.gone(rank);
    running--;
    processes.exited(process);
    int status = process.exitValue();
    String how = Signals.describeExit(status);
    long when = rank.linkLost == null ? time : Math.min(time, rank.linkLost);
    if (rank.appNumber == JobPlan.ALL_RANKS && status > 0 && status <= Signals.STATUS_BASE) {
      verdict.consider(Failure.outside(status, ""));
    } else if (rank.stage == Stage.IN_MPI) {
      boolean killed = status > Signals.STATUS_BASE;
      fail(rank, when, status == 0 ? 1 : status, killed ? how : how + " without calling Finalize");
    } else if (status != 0 && rank.stage == Stage.BEFORE_INIT) {
      fail(rank, when, status, how);
    } else if (status != 0 && rank.stage == Stage.FINALIZED) {
      verdict.consider(
          Failure.afterFinalize(rank.rank, status, rank.report(how + " after Finalize")));
    }
  }

  private void fail(RankState rank, long time, int status, String what) {
    verdict.consider(Failure.death(time, status, rank.report(what)));
  }

  /** Ends the ranks and all that they started: politely first. */
  private void endRanks() throws IOException {
    processes.terminate();
    service.releaseAborting();
    long polite = System.nanoTime() + plan.termGrace().toNanos();
    while (System.nanoTime() < polite && processes.isAnyAlive()) {
      step(ENDING_TICK_MILLIS);
    }
    processes.kill();
    while (running > 0) {
      step(ENDING_TICK_MILLIS);
    }
  }

  private String stacks() {
    return ranks.parallelStream()
        .map(
            rank ->
                "\n"
                    + rank.report(
                        rank.process == null ? "has ended." : processes.stacks(rank.process)))
        .collect(Collectors.joining("\n"));
  }

  /** Waits for a slow reader of our output, as any program does, unless a signal says not to. */
  private boolean drainOutput() throws IOException, InterruptedException {
    long ranksEnd = System.nanoTime();
    while (!output.awaitDrained(ranksEnd)) {
      handleEvents();
      if (interrupted && System.nanoTime() - ranksEnd > 2 * SECOND) {
        return false;
      }
    }
    handleEvents();
    output.flush();
    return true;
  }

  private void post(Event event) {
    events.add(event);
    server.wake();
  }

  private void step(long millis) throws IOException {
    server.serve(millis);
    handleEvents();
  }

  private void handleEvents() {
    for (Event event = events.poll(); event != null; event = events.poll()) {
      if (event instanceof Exited exit) {
        exited(exit.rank(), exit.process(), exit.time());
      } else if (event instanceof Signalled signal) {
        signalled(signal.name());
      } else if (event instanceof HostLost loss) {
        verdict.consider(Failure.outside(loss.status(), loss.report()));
      } else if (event instanceof SpawnerDied) {
        verdict.consider(Failure.outside(1, ""));
      } else if (event instanceof OutputFailed failed) {
        verdict.consider(
            failed.cause() instanceof JobOutput.ClosedPipe
                ? Failure.outside(PIPE_CLOSED, "")
                : Failure.outside(1, "cannot write the job's output: " + failed.cause()));
      }
    }
  }

  private void signalled(String name) {
    switch (name) {
      case "TSTP" -> processes.suspend();
      case "CONT", "USR1", "USR2" -> processes.signal(name);
      default -> {
        interrupted = true;
        verdict.consider(Failure.outside(1, "the job was interrupted by SIG" + name));
      }
    }
  }
}
