package org.jmca.runtime.threads;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jmca.base.Param;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.runtime.ending.UncaughtExceptions;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.launch.FolderHold;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.launch.JobIds;
import org.jspecify.annotations.Nullable;

/** One job whose ranks are threads. It runs once. */
public final class ThreadJob {
  /** The status of a job that was stopped at its time limit, as with timeout(1). */
  private static final int TIMED_OUT = 124;

  private static final int INTERRUPTED = 130;

  /** How long the ranks of a failed job have to notice. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  /** With a full heap, a failure may wake nobody. */
  private static final long LOOK_NANOS = 200_000_000;

  /** Above this size, spare transports would cost more to open than all else. */
  private static final int CROWD = 32;

  private static final Param<String> TRANSPORTS = Param.string("btl", "", "The user's choice.");

  /** What each rank's thread runs. */
  @FunctionalInterface
  public interface Body {
    void run(ThreadRank rank) throws Throwable;
  }

  private final Container container;
  private final ParamSources sources;
  private final List<RankPlacement> placements;
  private final Rendezvous rendezvous;
  private final List<RankThread> threads = new ArrayList<>();
  private @Nullable UncaughtExceptions uncaught;

  public ThreadJob(Container container, ParamSources sources, List<RankPlacement> placements) {
    this.container = container;
    boolean crowded =
        placements.size() > CROWD
            && placements.stream().map(RankPlacement::host).distinct().count() == 1;
    this.sources =
        crowded && sources.get(TRANSPORTS).isBlank() ? sources.with("btl", "thread") : sources;
    this.placements = List.copyOf(placements);
    rendezvous = new Rendezvous(placements.size());
  }

  /** Boots a container that any number of jobs can share. The caller closes it. */
  public static Container newContainer(ParamSources sources) throws IOException {
    return Container.embedded(sources, JobFolders.open(System.getenv()).root());
  }

  /**
   * Runs the body on a daemon thread for each rank, and returns when all have ended or have been
   * given up.
   *
   * @param limit when it has passed, the job fails with every rank's stack; null for none
   * @throws IOException if the job's folder cannot be made or removed
   */
  public Outcome run(Body body, @Nullable Duration limit) throws IOException {
    try (FolderHold hold = JobFolders.open(System.getenv()).enter(JobIds.newId())) {
      try (var _ = start(hold.folder(), body, false)) {
        awaitEndOrFailure(limit);
        return finish();
      }
    }
  }

  /**
   * As {@link #run}, for a caller that ends the JVM afterwards, in a job folder that is somebody
   * else's to remove. The ranks are no daemons, or every thread that they start would be one too.
   */
  Outcome runAlone(Path folder, Body body) throws IOException {
    try (var _ = start(folder, body, true)) {
      awaitEndOrFailure(null);
      // The other ranks could only fight over what little room there is.
      return ranOutOfMemory() ? outcome(List.of()) : finish();
    }
  }

  boolean ranOutOfMemory() {
    return rendezvous.ranOutOfMemory();
  }

  private UncaughtExceptions start(Path folder, Body body, boolean ownsJvm) throws IOException {
    RankFailures failures = new RankFailures(threads, rendezvous, ownsJvm);
    Body entered =
        rank -> {
          failures.enter(rank);
          body.run(rank);
        };
    for (JobInfo info : describeRanks(String.valueOf(folder.getFileName()), folder)) {
      threads.add(new RankThread(new ThreadRank(this, rendezvous, info), entered, !ownsJvm));
    }
    UncaughtExceptions handler = new UncaughtExceptions(failures);
    uncaught = handler;
    handler.install();
    threads.forEach(RankThread::start);
    return handler;
  }

  private Outcome finish() {
    return outcome(completes(allEnded(), GRACE) ? List.of() : giveUp());
  }

  private CompletableFuture<?> allEnded() {
    return CompletableFuture.allOf(
        threads.stream().map(RankThread::ended).toArray(CompletableFuture<?>[]::new));
  }

  UncaughtExceptions uncaught() {
    return Objects.requireNonNull(uncaught);
  }

  Container container() {
    return container;
  }

  ParamSources sources() {
    return sources;
  }

  RankPlacement placement(int rank) {
    return placements.get(rank);
  }

  private List<JobInfo> describeRanks(String id, Path folder) throws IOException {
    String name = System.getenv().getOrDefault(JobIds.NAME_VARIABLE, id);
    String secret = JobIds.newSecret();
    int size = placements.size();
    Map<String, List<Integer>> hosts = new LinkedHashMap<>();
    for (int rank = 0; rank < size; rank++) {
      hosts.computeIfAbsent(placement(rank).host(), _ -> new ArrayList<>()).add(rank);
    }
    JobInfo[] infos = new JobInfo[size];
    for (List<Integer> ranks : hosts.values()) {
      List<Integer> local = List.copyOf(ranks);
      int first = local.getFirst();
      Path own = first == 0 ? folder : Files.createDirectory(folder.resolve("h" + first));
      for (int rank : local) {
        infos[rank] =
            new JobInfo(
                id, name, secret, rank, size, local, placement(rank).appNumber(), size, own);
      }
    }
    return List.of(infos);
  }

  /** It allocates nothing while it waits, since a rank may fill the heap and then make room. */
  private void awaitEndOrFailure(@Nullable Duration limit) {
    Thread self = Thread.currentThread();
    CompletableFuture<?> allEnded = allEnded();
    CompletableFuture<Failure> failure = rendezvous.failure();
    var _ = CompletableFuture.anyOf(allEnded, failure).thenRun(() -> LockSupport.unpark(self));
    long limitNanos = limit == null ? Long.MAX_VALUE : limit.toNanos();
    long start = System.nanoTime();
    while (!allEnded.isDone() && !failure.isDone()) {
      if (self.isInterrupted()) {
        stop(INTERRUPTED, "the job was interrupted");
      } else if (limit != null && System.nanoTime() - start >= limitNanos) {
        stop(TIMED_OUT, "the job did not end within " + limit.toSeconds() + " s");
      } else {
        LockSupport.parkNanos(this, LOOK_NANOS);
      }
    }
  }

  private void stop(int status, String reason) {
    StringBuilder text = new StringBuilder(reason);
    threads.forEach(thread -> text.append('\n').append(thread.stacks()));
    rendezvous.fail(new Failure(Failure.NO_RANK, status, text.toString(), null));
  }

  /** Frees what the ranks that are still running hold, and returns them. */
  private List<Integer> giveUp() {
    List<RankThread> running = threads.stream().filter(each -> !each.ended().isDone()).toList();
    completes(
        CompletableFuture.allOf(
            running.stream().map(RankThread::abandon).toArray(CompletableFuture<?>[]::new)),
        GRACE);
    return running.stream().map(thread -> thread.rank().index()).toList();
  }

  private Outcome outcome(List<Integer> leftBehind) {
    SortedMap<Integer, Throwable> thrown = new TreeMap<>();
    for (RankThread thread : threads) {
      Throwable cause = thread.rank().thrown();
      if (cause != null && !leftBehind.contains(thread.rank().index())) {
        thrown.put(thread.rank().index(), cause);
      }
    }
    CompletableFuture<Failure> failure = rendezvous.failure();
    return new Outcome(failure.isDone() ? failure.join() : null, thrown, leftBehind);
  }

  /** False if the time passes first, or this thread is interrupted, which it then stays. */
  private static boolean completes(CompletableFuture<?> event, Duration limit) {
    try {
      event.get(limit.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return false;
    } catch (TimeoutException _) {
      return false;
    } catch (ExecutionException e) {
      throw new IllegalStateException("a rank could not be closed", e.getCause());
    }
  }
}
