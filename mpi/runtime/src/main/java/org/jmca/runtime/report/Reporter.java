package org.jmca.runtime.report;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.jmca.base.Mca;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.progress.CallClock;
import org.jmca.runtime.progress.Headroom;
import org.jmca.runtime.swap.Swaps;
import org.jmca.spi.ptl.JobInfo;

/** Keeps a rank's {@link RankReport} up to date. Trouble with that never fails the job. */
public final class Reporter implements AutoCloseable {
  private static final long FIRST_REST_MILLIS = 1_000;
  private static final long LONGEST_REST_MILLIS = 8_000;

  private final JobInfo job;
  private final Mca mca;
  private final Swaps swaps;
  private final CallClock clock;
  private final CountDownLatch closed = new CountDownLatch(1);
  private final Thread timer;
  private volatile List<List<String>> inventory = List.of();
  private boolean finalized;
  private boolean warned;

  public Reporter(JobInfo job, Mca mca, Swaps swaps, CallClock clock) {
    this.job = job;
    this.mca = mca;
    this.swaps = swaps;
    this.clock = clock;
    this.timer = Thread.ofPlatform().name("jmca-report").daemon().unstarted(this::keepSaving);
  }

  /** At the end of Init. */
  public void start() {
    takeInventory();
    clock.start();
    save();
    clock.start(); // Again, as the first save loads classes.
    timer.setUncaughtExceptionHandler(Headroom::unlessForLackOfMemory);
    timer.start();
  }

  /** In Finalize, once the ranks have met. */
  public void finish() {
    CallClock.Reading time = clock.read();
    takeInventory();
    write(true, time);
  }

  /** It takes no rank lock, so it serves a rank that is about to halt. */
  public void save() {
    write(false, clock.read());
  }

  @Override
  public void close() {
    closed.countDown();
    save();
  }

  private void keepSaving() {
    try {
      long rest = FIRST_REST_MILLIS;
      while (!closed.await(rest, MILLISECONDS)) {
        refresh();
        rest = Math.min(2 * rest, LONGEST_REST_MILLIS);
      }
    } catch (InterruptedException _) {
      // The program has interrupted its thread group. The saves at the end remain.
    }
  }

  private void refresh() {
    try {
      takeInventory();
      if (closed.getCount() != 0) {
        save();
      }
    } catch (OutOfMemoryError _) {
      // The program may catch its own, and make room for the next time.
    }
  }

  private void takeInventory() {
    try {
      inventory = swaps.inventory().messages().stream().map(Message::texts).toList();
    } catch (RuntimeException closing) {
      mca.context("mpi").log().debug("the report keeps its last list of components: " + closing);
    }
  }

  private synchronized void write(boolean last, CallClock.Reading time) {
    if (finalized) {
      return;
    }
    finalized = last;
    try {
      Map<String, Long> counters = new HashMap<>();
      mca.counters().forEach(counter -> counters.put(counter.name(), counter.value()));
      new RankReport(job.rank(), last, time, counters, inventory, swaps.history())
          .write(job.folder());
    } catch (IOException | RuntimeException failure) {
      if (!warned) {
        warned = true;
        mca.context("mpi").log().warn("cannot save the figures for the report: " + failure);
      }
    }
  }
}
