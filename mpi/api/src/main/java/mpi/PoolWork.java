package mpi;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Counts what a pool has yet to finish, and knows whether it takes more. */
final class PoolWork {
  /** A task or a map. */
  interface Piece {
    /** Ends it early. Returns a task that had not begun, or null. */
    @Nullable Runnable abandon();

    /**
     * False for a stream that nobody reads now and that has no task left, which may stay so for
     * ever.
     */
    default boolean isBusy() {
      return true;
    }
  }

  private final Set<Piece> pieces = new LinkedHashSet<>();
  private boolean shut;
  private @Nullable Throwable unseen;

  synchronized void add(Piece piece) {
    if (shut) {
      throw new RejectedExecutionException("the pool is shut down");
    }
    pieces.add(piece);
  }

  synchronized void remove(Piece piece) {
    pieces.remove(piece);
    mayHaveEnded();
  }

  synchronized void mayHaveEnded() {
    if (isIdle()) {
      notifyAll();
    }
  }

  /** For a task that has no future to fail. */
  synchronized void failedUnseen(Throwable failure) {
    unseen = unseen == null ? failure : unseen;
  }

  synchronized @Nullable Throwable unseenFailure() {
    return unseen;
  }

  synchronized void shut() {
    shut = true;
    notifyAll();
  }

  synchronized boolean isShut() {
    return shut;
  }

  synchronized boolean isOver() {
    return shut && isIdle();
  }

  synchronized List<Piece> pieces() {
    return List.copyOf(pieces);
  }

  synchronized boolean awaitOver(long nanos) throws InterruptedException {
    long start = System.nanoTime();
    for (long left = nanos; !isOver() && left > 0; left = nanos - (System.nanoTime() - start)) {
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    return isOver();
  }

  /**
   * Callbacks may add tasks until none is left. An interrupt is kept for later, as in any MPI call.
   */
  synchronized void shutOnceIdle() {
    boolean interrupted = false;
    while (!isIdle()) {
      try {
        wait();
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    shut();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean isIdle() {
    return pieces.stream().noneMatch(Piece::isBusy);
  }
}
