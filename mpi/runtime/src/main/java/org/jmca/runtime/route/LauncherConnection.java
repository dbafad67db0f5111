package org.jmca.runtime.route;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jmca.base.Selection;
import org.jmca.runtime.progress.MissingComponent;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.spi.ptl.LauncherLink;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.support.thread.Deadline;
import org.jspecify.annotations.Nullable;

/** The link to the launcher, and the ptl module that serves it now. Its calls may block. */
public final class LauncherConnection implements AutoCloseable, PtlEvents {
  private static final String HOSTS_KEY = "hosts";

  private final JobInfo job;
  private final PtlEvents events;
  private volatile Selection<PtlModule> selection;
  private volatile PtlModule module;
  private volatile List<String> hosts = List.of();
  private volatile @Nullable IntConsumer onLoss;

  // Under this monitor. Calls share the module; a swap takes it alone.
  private int calls;
  private boolean reserved;
  private @Nullable LauncherLink unserved;
  private @Nullable MissingComponent absence;

  public LauncherConnection(Selection<PtlModule> selection, PtlEvents events) throws IOException {
    this.events = events;
    this.selection = selection;
    this.module = selection.module();
    LauncherLink link = module.connect();
    this.job = link.job();
    try {
      module.attach(link, this);
    } catch (IOException | RuntimeException failure) {
      link.close();
      throw failure;
    }
  }

  public JobInfo job() {
    return job;
  }

  public Selection<PtlModule> selection() {
    return selection;
  }

  /** For a job that is ending badly, which must not wait for any lock. */
  public PtlModule module() {
    return module;
  }

  public String hostName(int rank) {
    List<String> known = hosts;
    return known.isEmpty() ? call(ptl -> ptl.hostName(rank)) : known.get(rank);
  }

  /**
   * Every rank calls it once, after a fence. In a job that spans hosts, rank 0 then asks for each
   * rank's host on behalf of all. A table too long for the launcher leaves each to ask for itself.
   */
  public void learnHosts() throws IOException {
    if (!job.spansHosts()) {
      return;
    }
    if (job.rank() == 0) {
      byte[] table =
          HostTable.encode(IntStream.range(0, job.size()).mapToObj(this::hostName).toList());
      put(HOSTS_KEY, table.length <= PtlModule.MAX_VALUE_LENGTH ? table : new byte[0]);
    }
    fence();
    byte[] table = get(0, HOSTS_KEY);
    if (table != null && table.length > 0) {
      hosts = HostTable.decode(table, job.size());
    }
  }

  public void put(String key, byte[] value) {
    if (value.length > PtlModule.MAX_VALUE_LENGTH) {
      throw new MpiError(
          ErrorClass.ARG,
          key + " has " + value.length + " bytes, and the limit is " + PtlModule.MAX_VALUE_LENGTH);
    }
    call(
        ptl -> {
          ptl.put(key, value);
          return key;
        });
  }

  public void fence() {
    call(
        ptl -> {
          ptl.fence();
          return job;
        });
  }

  public byte @Nullable [] get(int rank, String key) {
    enter();
    try {
      return module.get(rank, key);
    } finally {
      leave();
    }
  }

  /**
   * See {@link PtlModule#surviveFailures}. The listener hears of each rank that the launcher loses.
   */
  public boolean surviveFailures(IntConsumer listener) {
    onLoss = listener;
    return call(PtlModule::surviveFailures);
  }

  /** See {@link PtlModule#expel}. */
  public void expel(int rank, String reason) {
    call(
        ptl -> {
          ptl.expel(rank, reason);
          return job;
        });
  }

  @Override
  public void rankLost(int rank) {
    if (rank == job.rank()) {
      jobFailed(1, "this rank has been cut off from the others");
    } else {
      requireNonNull(onLoss).accept(rank);
    }
  }

  @Override
  public void connectionLost(String reason) {
    events.connectionLost(reason);
  }

  @Override
  public void jobFailed(int status, String reason) {
    events.jobFailed(status, reason);
  }

  /** Tells the launcher that this rank has ended in order. */
  public void finish() {
    call(
        ptl -> {
          ptl.finish();
          return job;
        });
  }

  /** Keeps calls out until {@link #release}. False if one is still under way after the limit. */
  public synchronized boolean reserve(Duration limit) {
    Deadline deadline = Deadline.after(limit);
    reserved = true;
    if (!await(() -> calls == 0, deadline)) {
      release();
    }
    return reserved;
  }

  public synchronized void release() {
    reserved = false;
    notifyAll();
  }

  /** While reserved: passes the link on. If the module refuses it, nobody serves the link. */
  public synchronized void serveWith(Selection<PtlModule> next) throws IOException {
    PtlModule successor = next.module();
    successor.attach(detach(), this);
    unserved = null;
    absence = null;
    selection = next;
    module = successor;
  }

  /** While reserved: keeps the link open with no module, and has calls wait for one. */
  public synchronized void vacate(MissingComponent why) {
    var _ = detach();
    absence = why;
  }

  /** Why no module serves the link, if none does. */
  public synchronized @Nullable MissingComponent absence() {
    return absence;
  }

  @Override
  public synchronized void close() throws IOException {
    detach().close();
  }

  private LauncherLink detach() {
    if (unserved == null) {
      unserved = module.detach();
    }
    return unserved;
  }

  private <T> T call(Function<PtlModule, T> action) {
    enter();
    try {
      return action.apply(module);
    } finally {
      leave();
    }
  }

  private synchronized void enter() {
    while (reserved || absence != null) {
      MissingComponent why = absence;
      if (why == null) {
        var _ = await(() -> !reserved, Deadline.after(Duration.ofDays(1)));
      } else if (!await(() -> !reserved && absence == null, Deadline.after(why.patience()))) {
        throw why.overdue("a call to the launcher");
      }
    }
    calls++;
  }

  private synchronized void leave() {
    calls--;
    notifyAll();
  }

  /** Under the monitor. Interrupts are kept for later. */
  private boolean await(BooleanSupplier condition, Deadline deadline) {
    boolean interrupted = false;
    while (!condition.getAsBoolean() && !deadline.hasPassed()) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, deadline.left().toNanos());
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return condition.getAsBoolean();
  }
}
