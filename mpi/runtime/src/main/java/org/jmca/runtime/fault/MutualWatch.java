package org.jmca.runtime.fault;

import java.util.concurrent.atomic.AtomicInteger;
import org.jmca.base.Log;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.route.LauncherConnection;
import org.jmca.runtime.route.LostPeers;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.thread.LibraryGroup;

/**
 * Finds dead ranks with no help from the launcher. Each rank keeps a connection to the living rank
 * before it, in a ring, and tells all others when that breaks. If it dies in the telling, the next
 * one finds both dead.
 */
final class MutualWatch implements FailureDetector {
  private static final Topic<Integer, Nothing> DEATH =
      new Topic<>("fault.death", Integer.class, Nothing.class);

  private final LauncherConnection launcher;
  private final JobInfo job;
  private final LostPeers lost;
  private final ControlChannel control;
  private final Log log;
  private final SurvivorsFence fence;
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
    if (othersMayLeave || lost.contains(rank)) {
      return;
    }
    log.warn("rank " + rank + " has been lost; the job goes on without it");
    log.info("rank " + job.rank() + " has lost rank " + rank + ": " + reason);
    lost.declare(rank);
    // A thread for each, so that a paused rank delays no other.
    for (int other : lost.living()) {
      if (other != job.rank()) {
        inBackground(() -> control.ask(other, DEATH, rank, ControlChannel.NO_LIMIT));
      }
    }
  }

  @Override
  public void fence(boolean isLast) {
    fence.pass(isLast);
    othersMayLeave = isLast;
  }

  private Nothing hear(int rank) {
    if (rank == job.rank()) {
      launcher.rankLost(rank);
    } else {
      lost.declare(rank);
    }
    return Nothing.NOTHING;
  }

  private void watchPredecessor() {
    int before = Math.floorMod(job.rank() - 1, job.size());
    while (lost.contains(before)) {
      before = Math.floorMod(before - 1, job.size());
    }
    int rank = before;
    if (rank != job.rank() && watched.getAndSet(rank) != rank) {
      inBackground(() -> control.watch(rank, ControlChannel.NO_LIMIT, why -> suspect(rank, why)));
    }
  }

  private static void inBackground(Runnable work) {
    LibraryGroup.newThread("jmca-faults", work).start();
  }
}
