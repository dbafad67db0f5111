package org.jmca.runtime.route;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.thread.Deadline;
import org.jmca.support.thread.LibraryGroup;
import org.jspecify.annotations.Nullable;

/** The peers that have died, in a job that survives that. Any thread may use it. */
public final class LostPeers {
  /** Enough to empty a ring or a socket's buffer, and an end to the wait under other traffic. */
  private static final int MOST_LAST_POLLS = 8192;

  /** Decides whether a rank of this job that seems dead is. It may block. */
  @FunctionalInterface
  public interface Arbiter {
    void suspect(int rank, String reason);
  }

  private final JobInfo job;
  private final ProgressEngine progress;
  private final boolean survives;
  private final Set<Integer> lost = ConcurrentHashMap.newKeySet();
  private final Set<Integer> suspected = ConcurrentHashMap.newKeySet();
  private final Queue<Integer> reported = new ConcurrentLinkedQueue<>();
  private final List<IntConsumer> underLock = new CopyOnWriteArrayList<>();
  private final List<IntConsumer> afterwards = new CopyOnWriteArrayList<>();
  private volatile @Nullable Arbiter arbiter;

  public LostPeers(JobInfo job, ProgressEngine progress, boolean survives) {
    this.job = job;
    this.progress = progress;
    this.survives = survives;
  }

  /** Whether the job goes on when a rank dies. If not, none is ever lost. */
  public boolean areSurvived() {
    return survives;
  }

  public boolean contains(int peer) {
    return survives && lost.contains(peer);
  }

  public int count() {
    return lost.size();
  }

  /** The ranks of this job that have not been lost, in order. */
  public List<Integer> living() {
    return IntStream.range(0, job.size()).filter(rank -> !contains(rank)).boxed().toList();
  }

  /** The rank that coordinates the job. */
  public int firstLiving() {
    int rank = 0;
    while (contains(rank)) {
      rank++;
    }
    return rank;
  }

  /** The listener runs under the lock, once all that the peer had sent has been taken in. */
  public void onLoss(IntConsumer listener) {
    underLock.add(listener);
  }

  /** The listener runs after those, outside the lock, and may block. */
  public void afterLoss(IntConsumer listener) {
    afterwards.add(listener);
  }

  /** At the end of Init. */
  public void useArbiter(Arbiter chosen) {
    arbiter = chosen;
  }

  /** Has a peer declared dead soon, or before the end of Init fails this rank. It never waits. */
  public void suspect(int peer, MpiError cause) {
    Arbiter judge = arbiter;
    if (survives && peer >= job.size()) {
      report(peer);
    } else if (judge == null) {
      progress.fail(cause);
    } else if (!contains(peer) && suspected.add(peer)) {
      inBackground(() -> judge.suspect(peer, cause.detail()));
    }
  }

  /** A peer is dead. It never waits. */
  public void report(int peer) {
    reported.add(peer);
    inBackground(this::declareReported);
  }

  /** Outside the lock: a peer is dead. */
  public void declare(int peer) {
    List<Integer> fresh = new ArrayList<>();
    progress.runFirst(() -> takeIn(peer, fresh));
    announce(fresh);
  }

  /** Outside the lock: gives the news of a death time to come, and returns whether it has. */
  public boolean await(int peer, Duration limit) {
    Deadline deadline = Deadline.after(limit);
    while (!contains(peer) && !deadline.hasPassed() && progress.failure() == null) {
      LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
    }
    return contains(peer);
  }

  /** The queue keeps the order of the reports, whichever thread comes first. */
  private void declareReported() {
    List<Integer> fresh = new ArrayList<>();
    progress.runFirst(
        () -> {
          for (Integer peer = reported.poll(); peer != null; peer = reported.poll()) {
            takeIn(peer, fresh);
          }
        });
    announce(fresh);
  }

  private void takeIn(int peer, List<Integer> fresh) {
    if (contains(peer)) {
      return;
    }
    int polls = 0;
    while (polls < MOST_LAST_POLLS && progress.poll() != 0) {
      polls++;
    }
    if (progress.failure() == null) {
      lost.add(peer);
      fresh.add(peer);
      failOnError(() -> underLock.forEach(listener -> listener.accept(peer)));
    }
  }

  private void announce(List<Integer> fresh) {
    progress.wake();
    for (IntConsumer listener : afterwards) {
      failOnError(() -> fresh.forEach(listener::accept));
    }
  }

  /** On a thread of its own. What the work throws fails the rank. */
  public void inBackground(Runnable work) {
    LibraryGroup.newThread("jmca-faults", () -> failOnError(work)).start();
  }

  private void failOnError(Runnable work) {
    try {
      work.run();
    } catch (MpiError failure) {
      progress.fail(failure);
    } catch (RuntimeException | LinkageError | OutOfMemoryError failure) {
      progress.fail(
          new MpiError(ErrorClass.INTERN, "cannot follow a peer's death: " + failure, failure));
    }
  }
}
