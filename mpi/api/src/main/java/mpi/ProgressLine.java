package mpi;

import java.io.Console;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A map's progress, as one line of standard error that is drawn over itself. */
final class ProgressLine {
  static final long REDRAW_MILLIS = 250;

  /** {@code bin/jmca} sets it, since a rank's own output is a pipe to its launcher. */
  private static final String TERMINAL_VARIABLE = "JMCA_TERMINAL";

  private static final long QUIET_MILLIS = 1000;

  private final long start = System.nanoTime();
  private long nextMillis = QUIET_MILLIS;
  private int width;

  /** Null unless standard error ends on a terminal. */
  static @Nullable ProgressLine onTerminal() {
    String told = System.getenv(TERMINAL_VARIABLE);
    Console console = told == null ? System.console() : null;
    return "1".equals(told) || (console != null && console.isTerminal())
        ? new ProgressLine()
        : null;
  }

  /** {@code total} is negative if it is not known. */
  synchronized void show(long done, long total) {
    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    if (millis < nextMillis) {
      return;
    }
    nextMillis = millis + REDRAW_MILLIS;
    double rate = done * 1000.0 / millis;
    String text =
        String.format(
            Locale.ROOT,
            "%,d%s tasks, %,.1f a second",
            done,
            total < 0 ? "" : String.format(Locale.ROOT, " of %,d", total),
            rate);
    if (total >= 0 && done > 0) {
      long left = Math.round((total - done) / rate);
      text +=
          String.format(Locale.ROOT, ", %d:%02d:%02d left", left / 3600, left / 60 % 60, left % 60);
    }
    draw(text, "");
  }

  /** Clears the line. */
  synchronized void end() {
    nextMillis = Long.MAX_VALUE;
    if (width > 0) {
      draw("", "\r");
    }
  }

  private void draw(String text, String after) {
    width = Math.max(width, text.length());
    System.err.print("\r" + text + " ".repeat(width - text.length()) + after);
    System.err.flush();
  }
}
