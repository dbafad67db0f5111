package org.jmca.runtime.hook;

import java.util.function.BooleanSupplier;
import org.jmca.runtime.progress.Waits;

/** What the runtime knows of who else might call MPI on a rank whose threads wait. */
public final class OtherCallers {
  private enum Threading {
    UNDECLARED,
    ONE_CALLS_AT_A_TIME,
    MULTIPLE
  }

  private final Waits waits;
  private final BooleanSupplier finalizing;
  private final BooleanSupplier openToOtherJobs;
  private final boolean inForeignContainer;
  private volatile Threading threading = Threading.UNDECLARED;

  public OtherCallers(
      Waits waits,
      BooleanSupplier finalizing,
      BooleanSupplier openToOtherJobs,
      boolean inForeignContainer) {
    this.waits = waits;
    this.finalizing = finalizing;
    this.openToOtherJobs = openToOtherJobs;
    this.inForeignContainer = inForeignContainer;
  }

  /** The program has asked for a thread level: the highest, or one that has no calls at once. */
  public void declareThreads(boolean multiple) {
    threading = multiple ? Threading.MULTIPLE : Threading.ONE_CALLS_AT_A_TIME;
  }

  boolean isFinalizing() {
    return finalizing.getAsBoolean();
  }

  boolean mayThreadsCall() {
    return threading != Threading.ONE_CALLS_AT_A_TIME && !isFinalizing();
  }

  /** Under the lock: one such caller, or empty. */
  String any() {
    if (isFinalizing()) {
      return "";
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
