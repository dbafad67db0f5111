package org.jmca.hook.report;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jmca.base.Log;
import org.jmca.spi.hook.CallTimes;
import org.jmca.spi.hook.Figures;
import org.jmca.spi.hook.HookModule;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.thread.LibraryGroup;

/** Keeps a rank's {@link RankReport} up to date. Trouble with that never fails the job. */
final class ReportModule implements HookModule, AutoCloseable {
  private static final long FIRST_REST_MILLIS = 1_000;
  private static final long LONGEST_REST_MILLIS = 8_000;

  private final JobInfo job;
  private final Figures figures;
  private final Log log;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile List<List<String>> inventory = List.of();

  // Under this monitor. It writes from its start until Finalize or its close.
  private boolean writes;
  private boolean warned;

  ReportModule(JobInfo job, Figures figures, Log log) {
    this.job = job;
    this.figures = figures;
    this.log = log;
  }

  @Override
  public void start() {
    takeInventory();
    synchronized (this) {
      writes = true;
    }
    save();
    LibraryGroup.newThread("jmca-report", this::keepSaving).start();
  }

  @Override
  public void onFinalize() {
    CallTimes time = figures.times();
    takeInventory();
    write(true, time);
  }

  @Override
  public void beforeHalt() {
    save();
  }

  @Override
  public synchronized void close() {
    closed.countDown();
    save();
    writes = false;
  }

  private void save() {
    write(false, figures.times());
  }

  private void keepSaving() {
    try {
      long rest = FIRST_REST_MILLIS;
      while (!closed.await(rest, TimeUnit.MILLISECONDS)) {
        refresh();
        rest = Math.min(2 * rest, LONGEST_REST_MILLIS);
      }
    } catch (InterruptedException _) {
      // The program has interrupted every thread. The saves at the end remain.
    }
  }

  private void refresh() {
    try {
      takeInventory();
      save();
    } catch (OutOfMemoryError _) {
      // The program may catch its own, and make room for the next time.
    }
  }

  private void takeInventory() {
    try {
      inventory = figures.components();
    } catch (RuntimeException closing) {
      log.debug("the report keeps its last list of components: " + closing);
    }
  }

  private synchronized void write(boolean finalized, CallTimes time) {
    if (!writes) {
      return;
    }
    writes = !finalized;
    try {
      Map<String, Long> counters = new HashMap<>();
      figures.counters().forEach(counter -> counters.put(counter.name(), counter.value()));
      new RankReport(job.rank(), finalized, time, counters, inventory, figures.swaps())
          .write(job.folder());
    } catch (IOException | RuntimeException failure) {
      if (!warned) {
        warned = true;
        log.warn("cannot save the figures for the report: " + failure);
      }
    }
  }
}
