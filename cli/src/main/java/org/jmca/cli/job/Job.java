package org.jmca.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.jmca.base.util.ResourceShortages;
import org.jmca.cli.job.FirstFailure.Failure;
import org.jmca.cli.job.RankState.Stage;
import org.jmca.spi.plm.PlmModule;
import org.jmca.spi.plm.RankProcesses;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.launch.JobIds;
import org.jmca.support.launch.LaunchProtocol;
import org.jspecify.annotations.Nullable;

/** One run of a plan, from the first rank's start to the report. */
public final class Job {
  private static final int TIMED_OUT = 110;

  private static final int PIPE_CLOSED = Signals.STATUS_BASE + 13;

  private static final long SECOND = 1_000_000_000L;
  private static final long TICK_MILLIS = 200;
  private static final long ENDING_TICK_MILLIS = 10;

  /** How long the launchers of adopted jobs have to end them. */
  private static final long ADOPTED_NANOS = 10 * SECOND;

  /** What follows the ranks' end, while the job's folder is still there. */
  public interface Epilogue {
    /** {@code failure} is what the user was told, or empty. Returns the status to exit with. */
    int run(Path jobFolder, int status, String failure);
  }

  private final JobPlan plan;
  private final List<RankState> ranks;
  private final FirstFailure firstFailure;
  private final RankService service;
  private final LinkServer server;
  private final RankProcesses processes;
  private final JobOutput output;
  private final RankExits exits;
  private final AdoptedJobs adopted;

  private final @Nullable ParentLauncher parent;
  private final Queue<Runnable> events = new ConcurrentLinkedQueue<>();
  private final long start = System.nanoTime();
  private int running;
  private boolean interrupted;

  private Job(
      JobPlan plan,
      List<RankState> ranks,
      FirstFailure firstFailure,
      RankService service,
      String secret,
      RankProcesses local,
      @Nullable OtherHosts others)
      throws IOException {
    this.plan = plan;
    this.ranks = ranks;
    this.firstFailure = firstFailure;
    this.service = service;

    this.parent = ParentLauncher.join();
    this.output = new JobOutput(plan.output(), parent, cause -> post(() -> outputFailed(cause)));
    this.exits = new RankExits(ranks, service, firstFailure, output);
    this.adopted = new AdoptedJobs(ranks, output, firstFailure, this::post);
    this.server = new LinkServer(secret, ranks.size(), service, adopted::adopt);
    this.processes =
        others == null
            ? local
            : others.beside(
                local,
                server.port(),
                (onHost, status, report) -> post(() -> exits.hostLost(onHost, status, report)));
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
    FirstFailure firstFailure = new FirstFailure();
    String name = plan.name() == null ? id : plan.name();
    RankService service =
        new RankService(
            new RankService.Identity(id, name, plan.universeSize(), folder),
            ranks,
            firstFailure,
            others);
    int status;
    Job job = new Job(plan, ranks, firstFailure, service, secret, processes, others);
    try (LinkServer _ = job.server) {
      Signals.handle(signal -> job.post(() -> job.signalled(signal)));
      job.watchSpawner();
      job.startRanks(secret, folder);
      status = job.supervise();
    }
    if (epilogue != null) {
      Failure failure = firstFailure.close();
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
    Runnable end = () -> post(() -> firstFailure.consider(Failure.outside(1, "")));
    SpawnerLink.onEnd(end);
    if (parent != null) {
      parent.onEnd(end);
    }
  }

  private void startRanks(String secret, Path folder) {
    RankStarter starter =
        new RankStarter(plan, processes, output, new JobPlan.Link(server.port(), secret, folder));
    for (RankState rank : ranks) {
      Failure notStarted = starter.start(rank, process -> watch(rank, process));
      if (notStarted != null) {
        firstFailure.consider(notStarted);
      }
      handleEvents();
      if (firstFailure.isDue()) {
        return;
      }
    }
    starter.feedInput();
  }

  private void watch(RankState rank, Process process) {
    rank.process = process;
    running++;
    ProcessExit.watch(
        process,
        () -> {
          long time = System.nanoTime();
          post(() -> exited(rank, process, time));
        });
  }

  private void exited(RankState rank, Process process, long time) {
    running--;
    processes.exited(process);
    exits.exited(rank, process.exitValue(), time);
  }

  private int supervise() throws IOException, InterruptedException {
    while (!firstFailure.isDue() && anyAtWork()) {
      step(firstFailure.hasFailure() ? ENDING_TICK_MILLIS : TICK_MILLIS);
      exits.noticeDeserters();
      service.expelUnreachable();
      int limit = plan.timeoutSeconds();
      if (limit > 0 && System.nanoTime() - start > limit * SECOND && !firstFailure.hasFailure()) {
        String stacks = plan.stacksOnTimeout() ? "\n" + stacks() : "";
        firstFailure.consider(
            Failure.outside(
                TIMED_OUT, "the job reached its time limit of " + limit + " s" + stacks));
      }
    }
    int survivors = exits.survivors() + adopted.survivors();
    // Whoever has spawned a job can do without all of it.
    if (survivors == 0 && !firstFailure.hasFailure() && !SpawnerLink.isSpawned()) {
      firstFailure.consider(exits.lossOfAll());
    }
    if (firstFailure.close() != null) {
      endRanks();
    }
    boolean drained = drainOutput();
    Failure failure = firstFailure.close();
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

  private void post(Runnable event) {
    events.add(event);
    server.wake();
  }

  private void step(long millis) throws IOException {
    server.serve(millis);
    handleEvents();
  }

  private void handleEvents() {
    for (Runnable event = events.poll(); event != null; event = events.poll()) {
      event.run();
    }
  }

  private void outputFailed(IOException cause) {
    firstFailure.consider(
        cause instanceof JobOutput.ClosedPipe
            ? Failure.outside(PIPE_CLOSED, "")
            : Failure.outside(1, "cannot write the job's output: " + cause));
  }

  private void signalled(String name) {
    switch (name) {
      case "TSTP" -> processes.suspend();
      case "CONT", "USR1", "USR2" -> processes.signal(name);
      default -> {
        interrupted = true;
        firstFailure.consider(Failure.outside(1, "the job was interrupted by SIG" + name));
      }
    }
  }
}
