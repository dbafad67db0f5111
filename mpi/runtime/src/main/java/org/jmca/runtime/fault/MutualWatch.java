package org.jmca.runtime.fault;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jmca.base.Log;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.route.LauncherConnection;
import org.jmca.runtime.route.LostPeers;
import org.jmca.spi.ptl.JobInfo;

/**
 * Finds dead ranks with no help from the launcher. Each rank keeps a connection to the living rank
 * before it, in a ring, and tells all others when that breaks. If it dies in the telling, the next
 * one tells of both.
 */
final class MutualWatch implements FailureDetector {
  private static final Topic<Integer, Nothing> DEATH =
      new Topic<>("fault.death", Integer.class, Nothing.class);

  private static final Duration LAST_WORD = Duration.ofMillis(500);

  private final LauncherConnection launcher;
  private final JobInfo job;
  private final LostPeers lost;
  private final ControlChannel control;
  private final Log log;
  private final SurvivorsFence fence;
  private final Set<Integer> announced = ConcurrentHashMap.newKeySet();
  private final AtomicInteger watched = new AtomicInteger(-1);
  private volatile boolean othersMayLeave;

  /** Before any rank begins to watch. */
  MutualWatch(LauncherConnection launcher, LostPeers lost, ControlChannel control, Log log) {
    this.launcher = launcher;
    this.job = launcher.job();
    this.lost = lost;
    this.control = control;
    this.log = log;
    this.fence = new SurvivorsFence(job.rank(), lost, control);
    control.serve(DEATH, this::hear);
  }

  /** Returns this. */
  MutualWatch begin() {
    lost.afterLoss(_ -> watchPredecessor());
    watchPredecessor();
    return this;
  }

  @Override
  public void suspect(int rank, String reason) {
    if (!othersMayLeave && !lost.contains(rank)) {
      log.warn("rank " + rank + " has been lost; the job goes on without it");
      log.info("rank " + job.rank() + " has lost rank " + rank + ": " + reason);
      announce(rank);
    }
  }

  @Override
  public void fence(boolean isLast) {
    fence.pass(isLast);
    othersMayLeave = isLast;
  }

  private void announce(int rank) {
    if (!announced.add(rank)) {
      return;
    }
    var _ = control.ask(rank, DEATH, rank, LAST_WORD); // If it lives after all, it must end.
    lost.declare(rank);
    // A thread for each, so that a paused rank delays no other.
    for (int other : lost.living()) {
      if (other != job.rank()) {
        lost.inBackground(() -> control.ask(other, DEATH, rank, ControlChannel.NO_LIMIT));
      }
    }
  }

  private Nothing hear(int rank) {
    if (rank == job.rank()) {
      launcher.rankLost(rank);
    } else if (rank == watched.get()) {
      announce(rank); // The teller may have no way to it.
    } else {
      lost.declare(rank);
    }
    return Nothing.NOTHING;
  }

  private void watchPredecessor() {
    int before = Math.floorMod(job.rank() - 1, job.size());
    for (; lost.contains(before); before = Math.floorMod(before - 1, job.size())) {
      int dead = before;
      if (!announced.contains(dead)) {
        lost.inBackground(() -> announce(dead));
      }
    }
    int rank = before;
    if (rank != job.rank() && watched.getAndSet(rank) != rank) {
      lost.inBackground(
          () -> control.watch(rank, ControlChannel.NO_LIMIT, why -> suspect(rank, why)));
    }
  }
}
