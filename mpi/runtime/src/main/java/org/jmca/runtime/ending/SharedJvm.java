package org.jmca.runtime.ending;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.support.thread.Uninterruptible;
import org.jspecify.annotations.Nullable;

/** The ending in a JVM that is not ours to exit: the rank fails, and its calls throw. */
public final class SharedJvm implements JobEnding {
  private final CompletableFuture<MpiError> failure = new CompletableFuture<>();
  private volatile @Nullable Supplier<PtlModule> launcher;

  /** Tells the listener of the first failure, at once if it has happened. */
  public void onFailure(Consumer<MpiError> listener) {
    var _ = failure.thenAccept(listener);
  }

  @Override
  public void watch(Supplier<PtlModule> ptl, JobInfo job) {
    launcher = ptl;
  }

  @Override
  public void abort(int status, String report) {
    Supplier<PtlModule> ptl = launcher;
    if (fail("this rank " + report.lines().findFirst().orElse("aborted")) && ptl != null) {
      Uninterruptible.run("jmca-abort", () -> ptl.get().abort(status, report));
    }
  }

  @Override
  public void finished() {
    launcher = null;
  }

  @Override
  public void connectionLost(String reason) {
    fail(reason);
  }

  @Override
  public void jobFailed(int status, String reason) {
    fail(reason);
  }

  private boolean fail(String reason) {
    return failure.complete(new MpiError(ErrorClass.PROC_ABORTED, "the job has ended: " + reason));
  }
}
