package org.jmca.runtime.hook;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.jmca.runtime.progress.Waits;
import org.jmca.runtime.request.Futures;

/** What the runtime knows of who else might call MPI on a rank whose threads wait. */
public final class OtherCallers {
  private enum Threading {
    UNDECLARED,
    ONE_CALLS_AT_A_TIME,
    MULTIPLE
  }

  final Futures futures;
  private final Waits waits;
  private final BooleanSupplier finalizing;
  private final BooleanSupplier openToOtherJobs;
  private final boolean inForeignContainer;
  private final List<PoolStatus> pools = new CopyOnWriteArrayList<>();
  private volatile Threading threading = Threading.UNDECLARED;

  public OtherCallers(
      Waits waits,
      Futures futures,
      BooleanSupplier finalizing,
      BooleanSupplier openToOtherJobs,
      boolean inForeignContainer) {
    this.waits = waits;
    this.futures = futures;
    this.finalizing = finalizing;
    this.openToOtherJobs = openToOtherJobs;
    this.inForeignContainer = inForeignContainer;
  }

  /** The program has asked for a thread level: the highest, or one that has no calls at once. */
  public void declareThreads(boolean multiple) {
    threading = multiple ? Threading.MULTIPLE : Threading.ONE_CALLS_AT_A_TIME;
  }

  /** Counts a pool in, until the result is run. */
  public Runnable announce(PoolStatus pool) {
    pools.add(pool);
    return () -> pools.remove(pool);
  }

  List<PoolStatus> pools() {
    return pools;
  }

  boolean isFinalizing() {
    return finalizing.getAsBoolean();
  }

  boolean mayThreadsCall() {
    return threading != Threading.ONE_CALLS_AT_A_TIME && !isFinalizing();
  }

  /** Under the lock: one such caller, or empty. */
  String any() {
    if (futures.activeThreads() > 0) {
      return "a future is open";
    } else if (isFinalizing()) {
      return "";
    } else if (!pools.isEmpty()) {
      return "a pool is open";
    } else if (threading == Threading.MULTIPLE) {
      return "THREAD_MULTIPLE lets another thread call MPI";
    } else if (waits.hasSeveralCallers()) {
      return "a second thread has called MPI";
    } else if (openToOtherJobs.getAsBoolean()) {
      return "a port is open, or another job is connected";
    }
    return inForeignContainer ? "any bundle of the container may call MPI" : "";
  }
}
