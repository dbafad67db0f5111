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

  /** The same in a job that goes on, where the news of a lost host is worth the wait. */
  private static final long HOSTLESS_NANOS = 5 * SECOND;

  /** How long the launchers of adopted jobs have to end them. */
  private static final long ADOPTED_NANOS = 10 * SECOND;

  /** What follows the ranks' end, while the job's folder is still there. */
  public interface Epilogue {
    /** {@code failure} is what the user was told, or empty. Returns the status to exit with. */
    int run(Path jobFolder, int status, String failure);
  }

  private sealed interface Event {}

  private record Exited(RankState rank, Process process, long time) implements Event {}

  private record Signalled(String name) implements Event {}

  private record SpawnerDied() implements Event {}

  private record Task(Runnable work) implements Event {}

  private record HostLost(List<Integer> ranks, int status, String report) implements Event {}

  private record OutputFailed(IOException cause) implements Event {}

  private final JobPlan plan;
  private final List<RankState> ranks;
  private final FirstFailure verdict;
  private final RankService service;
  private final LinkServer server;
  private final RankProcesses processes;
  private final JobOutput output;
  private final LostRanks lost;
  private final AdoptedJobs adopted;

  private final @Nullable ParentLauncher parent;
  private final Queue<Event> events = new ConcurrentLinkedQueue<>();
  private final long start = System.nanoTime();
  private int running;
  private boolean interrupted;

  private Job(
      JobPlan plan,
      List<RankState> ranks,
      FirstFailure verdict,
      RankService service,
      String secret,
      RankProcesses local,
      @Nullable OtherHosts others)
      throws IOException {
    this.plan = plan;
    this.ranks = ranks;
    this.verdict = verdict;
    this.service = service;

    this.parent = ParentLauncher.join();
    this.output = new JobOutput(plan.output(), parent, cause -> post(new OutputFailed(cause)));
    this.lost = new LostRanks(ranks, output);
    this.adopted = new AdoptedJobs(ranks, output, verdict, work -> post(new Task(work)));
    this.server = new LinkServer(secret, ranks.size(), service, adopted::adopt);
    this.processes =
        others == null
            ? local
            : others.beside(
                local,
                server.port(),
                (onHost, status, report) -> post(new HostLost(onHost, status, report)));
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
    Job job = new Job(plan, ranks, verdict, service, secret, processes, others);
    try (LinkServer _ = job.server) {
      Signals.handle(signal -> job.post(new Signalled(signal)));
      job.watchSpawner();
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

  private void watchSpawner() {
    Runnable end = () -> post(new SpawnerDied());
    SpawnerLink.onEnd(end);
    if (parent != null) {
      parent.onEnd(end);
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
      service.expelUnreachable();
      int limit = plan.timeoutSeconds();
      if (limit > 0 && System.nanoTime() - start > limit * SECOND && !verdict.hasFailure()) {
        String stacks = plan.stacksOnTimeout() ? "\n" + stacks() : "";
        verdict.consider(
            Failure.outside(
                TIMED_OUT, "the job reached its time limit of " + limit + " s" + stacks));
      }
    }
    int survivors = lost.survivors() + adopted.survivors();
    // Whoever has spawned a job can do without all of it.
    if (survivors == 0 && !verdict.hasFailure() && !SpawnerLink.isSpawned()) {
      verdict.consider(lost.ofAll());
    }
    if (verdict.close() != null) {
      endRanks();
    }
    boolean drained = drainOutput();
    Failure failure = verdict.close();
    int status = failure == null ? 0 : failure.status();
    String report = failure == null || !drained ? "" : failure.report();
    if (parent != null && service.survives()) {
      parent.tell(status, survivors, report);
      return status;
    }
    if (!report.isEmpty() && !SpawnerLink.handOver(report)) {
      output.report("jmca: " + report);
    }
    if (parent != null) {
      parent.tell(0, 0, ""); // It has not come through Init, which is for the spawner to report.
    }
    return status;
  }

  private boolean anyAtWork() {
    for (RankState rank : ranks) {
      if (rank.process != null && !rank.exited && rank.stage != Stage.ABORTED) {
        return true;
      }
    }
    return adopted.isAnyRunning();
  }

  /** Finds the failures that no single event shows: a rank is gone that others still need. */
  private void noticeDeserters() {
    long now = System.nanoTime();
    for (RankState rank : ranks) {
      if (rank.exited && rank.stage == Stage.BEFORE_INIT && service.anyJoined()) {
        fail(rank, now, 1, "exited without calling Init, which other ranks have called");
      } else if (rank.exited && service.isAwaited(rank)) {
        fail(rank, now, 1, "exited while other ranks were waiting for it");
      } else if (rank.linkLost != null && !rank.exited && now - rank.linkLost > LINKLESS_NANOS) {
        service.declareLost(rank);
        if (rank.stage != Stage.LOST) {
          fail(rank, rank.linkLost, 1, "left the job without calling Finalize");
        } else if (!rank.isRemote() || now - rank.linkLost > HOSTLESS_NANOS) {
          lost.name(rank, 1, "left the job without calling Finalize");
        }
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
    boolean killed = Signals.hasKilled(status);
    long when = rank.linkLost == null ? time : Math.min(time, rank.linkLost);
    if (rank.appNumber == JobPlan.ALL_RANKS && status > 0 && status <= Signals.STATUS_BASE) {
      verdict.consider(Failure.outside(status, ""));
    } else if (rank.stage == Stage.LOST
        || (diesAfterFinalize(rank, killed) && !verdict.hasFailure())) {
      lost.name(rank, status, killed ? how : how + " without calling Finalize");

    } else if (rank.stage == Stage.IN_MPI) {
      fail(rank, when, status == 0 ? 1 : status, killed ? how : how + " without calling Finalize");
    } else if (status != 0 && rank.stage == Stage.BEFORE_INIT) {
      fail(rank, when, status, how);
    } else if (status != 0 && rank.stage == Stage.FINALIZED) {
      verdict.consider(
          Failure.afterFinalize(rank.rank, status, rank.report(how + " after Finalize")));
    }
  }

  private boolean diesAfterFinalize(RankState rank, boolean killed) {
    return service.survives()
        && rank.stage == Stage.FINALIZED
        && (killed || rank.causeOfLoss != null);
  }

  private void hostLost(HostLost loss) {
    if (!service.survives()) {
      verdict.consider(Failure.outside(loss.status(), loss.report()));
      return;
    }
    for (int index : loss.ranks()) {
      RankState rank = ranks.get(index);
      rank.causeOfLoss = "is gone: " + loss.report();
      service.declareLost(rank);
    }
  }

  private void fail(RankState rank, long time, int status, String what) {
    verdict.consider(Failure.death(time, status, rank.report(what)));
  }

  /** Ends the ranks and all that they started: politely first. */
  private void endRanks() throws IOException {
    adopted.terminate();
    processes.terminate();
    service.releaseAborting();
    long polite = System.nanoTime() + plan.termGrace().toNanos();
    while (System.nanoTime() < polite && processes.isAnyAlive()) {
      step(ENDING_TICK_MILLIS);
    }
    processes.kill();
    long patience = System.nanoTime() + ADOPTED_NANOS;
    while (running > 0 || (adopted.isAnyRunning() && System.nanoTime() < patience)) {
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
        hostLost(loss);
      } else if (event instanceof Task task) {
        task.work().run();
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
