package org.jmca.runtime.ending;

import org.jspecify.annotations.Nullable;

/** Closes a rank when its program ends, for a facade whose Finalize leaves the rank open. */
public final class DeferredClose {
  /** The facade's side. */
  public interface Facade {
    /** Whether the program has called Finalize since its last Init. */
    boolean isFinalized();

    /** Does what Finalize does. A deadlock report shows the names of this method and the next. */
    void endWithoutFinalize();

    /** Runs the closing of the rank, as the program's last call. */
    void endOfProgram(Runnable close);
  }

  private final JobEnding ending;
  private final Runnable close;
  private volatile @Nullable Facade facade;
  private volatile boolean closing;

  public DeferredClose(JobEnding ending, Runnable close) {
    this.ending = ending;
    this.close = close;
  }

  /** Only for a rank that is a process or a thread rank: no other hears of its program's end. */
  public void defer(Facade owner) {
    facade = owner;
    var _ = isPending(); // Links now what a full heap would not let it.
    ending.atExit(this);
  }

  /** Whether the rank stays open until its program ends. */
  public boolean isDeferred() {
    return facade != null;
  }

  /** Whether the program has finalized or ended, though the rank is open. */
  public boolean isPending() {
    Facade owner = facade;
    return owner != null && (closing || owner.isFinalized());
  }

  /**
   * Closes the rank, which waits for all others. An exit before Finalize is left to fail the job,
   * as it is how programs give up.
   *
   * @param returned whether the program ran to its end, and did not call {@code System.exit}
   */
  public void programEnded(boolean returned) {
    Facade owner = facade;
    if (owner != null && (returned || owner.isFinalized())) {
      closing = true;
      boolean unfinalized = !owner.isFinalized();
      try {
        if (unfinalized) {
          owner.endWithoutFinalize();
        }
        owner.endOfProgram(close);
      } catch (RuntimeException e) {
        String when = unfinalized ? "ended without calling MPI.Finalize" : "failed in MPI.Finalize";
        ending.abort(1, when + ": " + e.getMessage());
      }
    }
  }
}
