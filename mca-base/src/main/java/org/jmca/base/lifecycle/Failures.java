package org.jmca.base.lifecycle;

import java.lang.reflect.InvocationTargetException;
import org.jmca.base.FatalException;
import org.jmca.base.McaException;
import org.jspecify.annotations.Nullable;

/** Turns what a component threw into text. The throwable itself would pin its class loader. */
final class Failures {
  private Failures() {}

  /** What was thrown, without the wrapping that reflection or a class's initializer adds. */
  static Throwable unwrap(Throwable thrown) {
    Throwable cause = thrown.getCause();
    boolean wrapped =
        thrown instanceof InvocationTargetException
            || thrown instanceof ExceptionInInitializerError;
    return wrapped && cause != null ? unwrap(cause) : thrown;
  }

  static String describe(Throwable thrown) {
    if (thrown instanceof InterruptedException) {
      Thread.currentThread().interrupt(); // it is swallowed here, and its meaning must not be
    }
    if (thrown instanceof McaException) {
      return String.valueOf(thrown.getMessage());
    }
    StringBuilder text = new StringBuilder(thrown.toString());
    StackTraceElement[] frames = thrown.getStackTrace();
    if (frames.length > 0) {
      text.append(" at ").append(frames[0]);
    }
    if (thrown.getCause() != null) {
      text.append(", caused by ").append(thrown.getCause());
    }
    return text.toString();
  }

  /** Runs every step, whatever the others throw; then throws the first fatal failure. */
  static void runAll(Iterable<? extends Runnable> steps) {
    FatalException first = null;
    for (Runnable step : steps) {
      try {
        step.run();
      } catch (FatalException e) {
        first = keepFirst(first, e);
      }
    }
    if (first != null) {
      throw first;
    }
  }

  static FatalException keepFirst(@Nullable FatalException first, FatalException next) {
    if (first == null || first == next) {
      return next;
    }
    first.addSuppressed(next);
    return first;
  }
}
