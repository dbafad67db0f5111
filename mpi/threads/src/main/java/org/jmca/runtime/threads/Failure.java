package org.jmca.runtime.threads;

import org.jspecify.annotations.Nullable;

/**
 * Why a job of threads ended badly.
 *
 * @param rank the rank that failed first, or {@link #NO_RANK}
 * @param status what a process would exit with
 * @param reason a sentence without its full stop, such as "rank 2 called abort with code 3"
 * @param cause what that rank threw, if that was the failure
 */
public record Failure(int rank, int status, String reason, @Nullable Throwable cause) {
  /** The job as a whole was stopped. */
  public static final int NO_RANK = -1;
}
