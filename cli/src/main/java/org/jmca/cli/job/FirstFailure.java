package org.jmca.cli.job;

import org.jspecify.annotations.Nullable;

/**
 * Picks the one failure to report. News of a cause can arrive after news of its effects, so the
 * verdict stays open for a moment after the first. That also lets a rank finish its last words.
 */
final class FirstFailure {
  private static final long MILLISECOND = 1_000_000;

  /** A peer can notice a death, and abort, just before we notice it. */
  private static final long ABORT_HANDICAP_NANOS = 50 * MILLISECOND;

  /** An earlier kind explains a later one, and so outranks it. */
  enum Kind {
    /** A signal, the time limit, a closed pipe: what reaches the ranks too, from outside. */
    OUTSIDE(0),
    /** A rank died, left or aborted while it had work to do. */
    RANK(250),
    /** A rank's status was not 0 after Finalize. Nobody waits for that rank, so there is time. */
    AFTER_FINALIZE(1000);

    private final long graceNanos;

    Kind(long graceMillis) {
      this.graceNanos = graceMillis * MILLISECOND;
    }
  }

  /**
   * Something that ends the job.
   *
   * @param order the lowest wins within a kind
   * @param report empty if the job is to end in silence
   */
  record Failure(Kind kind, long order, int status, String report) {
    static Failure outside(int status, String report) {
      return new Failure(Kind.OUTSIDE, System.nanoTime(), status, report);
    }

    static Failure death(long time, int status, String report) {
      return new Failure(Kind.RANK, time, status, report);
    }

    static Failure abort(long time, int status, String report) {
      return new Failure(Kind.RANK, time + ABORT_HANDICAP_NANOS, status, report);
    }

    static Failure afterFinalize(int rank, int status, String report) {
      return new Failure(Kind.AFTER_FINALIZE, rank, status, report);
    }

    boolean outranks(Failure other) {
      return kind == other.kind ? order < other.order : kind.compareTo(other.kind) < 0;
    }
  }

  private @Nullable Failure first;
  private long due;
  private boolean closed;

  void consider(Failure failure) {
    if (closed) {
      return;
    }
    long deadline = System.nanoTime() + failure.kind().graceNanos;
    due = first == null ? deadline : Math.min(due, deadline);
    if (first == null || failure.outranks(first)) {
      first = failure;
    }
  }

  boolean hasFailure() {
    return first != null;
  }

  /** Whether it is time to end the job. */
  boolean isDue() {
    return first != null && System.nanoTime() - due >= 0;
  }

  /** The failure so far. If there is one it is final: what follows is our own doing. */
  @Nullable Failure close() {
    closed = first != null;
    return first;
  }
}
