package org.jmca.runtime.swap;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jmca.support.thread.LibraryGroup;

/** A container's commands that the job could not follow yet. A thread tries them until it can. */
final class PostponedOrders implements AutoCloseable {
  private static final long FIRST_PAUSE_MILLIS = 100;
  private static final long LONGEST_PAUSE_MILLIS = 5000;

  private final CountDownLatch closed = new CountDownLatch(1);

  // Under this monitor. Each returns whether it is done with.
  private final List<BooleanSupplier> attempts = new ArrayList<>();

  synchronized boolean isEmpty() {
    return attempts.isEmpty();
  }

  synchronized void add(BooleanSupplier attempt) {
    attempts.add(attempt);
    if (attempts.size() == 1) {
      LibraryGroup.newThread("jmca-postponed", this::retry).start();
    }
  }

  @Override
  public void close() {
    closed.countDown();
  }

  private void retry() {
    try {
      for (long pause = FIRST_PAUSE_MILLIS;
          !closed.await(pause, TimeUnit.MILLISECONDS);
          pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
        for (BooleanSupplier attempt : pending()) {
          if (closed.getCount() > 0 && attempt.getAsBoolean() && removeLeavesNone(attempt)) {
            return;
          }
        }
      }
    } catch (InterruptedException _) {
      retry(); // A program may interrupt all threads.
    }
  }

  private synchronized List<BooleanSupplier> pending() {
    return List.copyOf(attempts);
  }

  private synchronized boolean removeLeavesNone(BooleanSupplier attempt) {
    attempts.remove(attempt);
    return attempts.isEmpty();
  }
}
