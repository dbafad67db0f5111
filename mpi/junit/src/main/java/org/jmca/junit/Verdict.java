package org.jmca.junit;

import mpi.MPI;
import mpi.MPIException;
import org.jmca.runtime.threads.Failure;
import org.jmca.runtime.threads.Outcome;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** Turns the way that a job ended into what JUnit and IDEs show. */
final class Verdict {
  private Verdict() {}

  static void check(Outcome outcome) {
    Failure failure = outcome.failure();
    if (failure == null) {
      return;
    }
    Throwable cause = outcome.thrown().getOrDefault(failure.rank(), failure.cause());
    if (cause instanceof TestAbortedException) {
      throw new TestAbortedException("rank " + failure.rank() + ": " + cause.getMessage(), cause);
    }
    AssertionFailedError error = error(outcome.describe(), cause);
    if (cause != null) {
      // Reports show the first frame in the test class.
      error.setStackTrace(cause.getStackTrace());
    }
    outcome
        .thrown()
        .forEach(
            (rank, thrown) -> {
              if (rank != failure.rank() && !isConsequence(thrown)) {
                error.addSuppressed(error("rank " + rank + " threw " + thrown, thrown));
              }
            });
    throw error;
  }

  /** It keeps an assertion's two values, which an IDE can compare. */
  private static AssertionFailedError error(String message, @Nullable Throwable cause) {
    return cause instanceof AssertionFailedError failed && failed.isExpectedDefined()
        ? new AssertionFailedError(message, failed.getExpected(), failed.getActual(), cause)
        : new AssertionFailedError(message, cause);
  }

  private static boolean isConsequence(Throwable thrown) {
    return (thrown instanceof MPIException e && e.getErrorCode() == MPI.ERR_PROC_ABORTED)
        || (thrown instanceof MpiError error && error.errorClass() == ErrorClass.PROC_ABORTED);
  }
}
