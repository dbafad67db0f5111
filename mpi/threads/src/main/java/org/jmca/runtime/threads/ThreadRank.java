package org.jmca.runtime.threads;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jmca.base.Scope;
import org.jmca.base.container.ParamSources;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankOptions;
import org.jmca.runtime.RankSource;
import org.jmca.runtime.ending.UncaughtExceptions;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.spi.ptl.ThreadLauncher;
import org.jspecify.annotations.Nullable;

/** One rank of a {@link ThreadJob}, from before its Init until its thread ends. */
public final class ThreadRank implements RankSource {
  private static final int FAILED = 1;

  private final ThreadJob job;
  private final Rendezvous rendezvous;
  private final JobInfo info;
  private final Scope scope;
  private final AtomicReference<@Nullable Throwable> thrown = new AtomicReference<>();
  private final CompletableFuture<Void> exited = new CompletableFuture<>();
  private final AtomicBoolean hasTurn = new AtomicBoolean();
  private final InheritedDaemons inheritedDaemons = new InheritedDaemons();
  private final ShutdownHooks hooks = new ShutdownHooks();
  private volatile @Nullable PtlEvents listener;
  private volatile @Nullable Rank started;
  private volatile boolean joined;
  private volatile boolean finished;

  ThreadRank(ThreadJob job, Rendezvous rendezvous, JobInfo info) {
    this.job = job;
    this.rendezvous = rendezvous;
    this.info = info;
    scope = new Scope("rank " + info.rank());
    var _ = rendezvous.failure().thenRun(this::tellOfFailure);
  }

  /** Its place in the world. */
  public int index() {
    return info.rank();
  }

  /** Returns once every rank has called it. The caller finalizes the rank by closing it. */
  @Override
  public Rank startRank() {
    ParamSources sources = job.sources().with("ptl", "thread");
    for (Map.Entry<String, String> set : job.placement(index()).mca().entrySet()) {
      sources = sources.with(set.getKey(), set.getValue());
    }
    rendezvous.opening().acquireUninterruptibly();
    hasTurn.set(true);
    try {
      Rank rank =
          Rank.start(new RankOptions(job.container(), sources, System.getenv(), new Link(), false));
      rank.callers().reportTo(uncaught());
      rank.whenIdle(uncaught()::install);
      started = rank;
      return own(rank);
    } finally {
      endTurn();
    }
  }

  /** Closes it when the rank ends, and after the job has heard of any failure, so none waits. */
  public <T extends AutoCloseable> T own(T resource) {
    return scope.own(resource);
  }

  /** Fails the job, because one of this rank's threads has thrown. */
  public void failed(Throwable cause) {
    try {
      uncaught().prepareFor(cause);
      thrown.compareAndSet(null, cause);
      rendezvous.fail(new Failure(index(), FAILED, "rank " + index() + " threw " + cause, cause));
    } catch (OutOfMemoryError _) {
      rendezvous.failForLackOfMemory();
    }
  }

  InheritedDaemons inheritedDaemons() {
    return inheritedDaemons;
  }

  /** Whether the thread would be no daemon in a process. */
  boolean isKeptAliveBy(Thread thread) {
    return !thread.isDaemon() || inheritedDaemons.contains(thread);
  }

  UncaughtExceptions uncaught() {
    return job.uncaught();
  }

  ShutdownHooks hooks() {
    return hooks;
  }

  /** Whether its program has called Finalize, which may have left the rank open. */
  boolean hasFinalized() {
    Rank rank = started;
    return finished || (rank != null && rank.deferredClose().isPending());
  }

  /** Whether the thread has called MPI on this rank, which has not finalized. */
  boolean wasCalledBy(Thread thread) {
    Rank rank = started;
    return rank != null && !finished && rank.callers().contains(thread);
  }

  /**
   * Fails the job.
   *
   * @param report the rest of a sentence that starts with the rank's name
   */
  public void abort(int status, String report) {
    rendezvous.fail(new Failure(index(), status, "rank " + index() + " " + report, null));
  }

  /** Completes when its program has called {@code System.exit}. */
  CompletableFuture<Void> exited() {
    return exited;
  }

  /** Its program has called {@code System.exit}, which only after Finalize may be no failure. */
  void exit(int status) {
    if (status == 0) {
      ended(false);
    } else {
      abort(status, "exited with status " + status + (hasFinalized() ? " after Finalize" : ""));
    }
    exited.complete(null);
  }

  @Nullable Throwable thrown() {
    return thrown.get();
  }

  /** On that thread: lets the program's handler hear of it, unless the job had already failed. */
  Throwable mainThrew(Throwable cause) {
    Thread main = Thread.currentThread();
    try {
      if (!rendezvous.failure().isDone()) {
        uncaught().tellProgram(main, cause, main.getUncaughtExceptionHandler());
      }
    } catch (RuntimeException | OutOfMemoryError _) {
      // The JVM too ignores what a handler throws.
    }
    return cause;
  }

  /** On the thread that ran main. Other threads of the program may go on. */
  void mainHasReturned() {
    Rank rank = started;
    if (rank != null) {
      rank.mainHasReturned(Thread.currentThread(), this::isKeptAliveBy);
    }
  }

  /** Its program has ended, which it must not do before Finalize. */
  void ended() {
    ended(true);
  }

  private void ended(boolean returned) {
    Rank rank = started;
    if (rank != null && rank.deferredClose().isDeferred()) {
      hooks.run();
      rank.deferredClose().programEnded(returned);
    }
    if (!finished) {
      String report = "ended without calling " + (joined ? "MPI.Finalize" : "MPI.Init");
      var _ = rendezvous.firstJoin().thenRun(() -> abort(FAILED, report));
    }
  }

  void close() {
    try {
      scope.close();
    } catch (RuntimeException e) {
      failed(e);
    }
  }

  private void endTurn() {
    if (hasTurn.getAndSet(false)) {
      rendezvous.opening().release();
    }
  }

  private void tellOfFailure() {
    PtlEvents events = listener;
    if (events != null && !finished && rendezvous.failure().isDone()) {
      events.jobFailed(rendezvous.failure().join().status(), rendezvous.headline());
    }
  }

  private final class Link implements ThreadLauncher {
    @Override
    public JobInfo join() {
      joined = true;
      rendezvous.firstJoin().complete(null);
      return info;
    }

    @Override
    public void listen(@Nullable PtlEvents events) {
      listener = events;
      tellOfFailure();
    }

    @Override
    public ConcurrentMap<String, Object> shared() {
      return rendezvous.shared();
    }

    @Override
    public String hostName(int rank) {
      return job.placement(rank).host();
    }

    @Override
    public void put(String key, byte[] value) {
      rendezvous.put(index(), key, value);
    }

    @Override
    public void fence() {
      endTurn();
      rendezvous.fence();
    }

    @Override
    public byte @Nullable [] get(int rank, String key) {
      return rendezvous.get(rank, key);
    }

    @Override
    public void abort(int status, String report) {
      ThreadRank.this.abort(status, report);
    }

    @Override
    public void finish() {
      finished = true;
    }
  }
}
