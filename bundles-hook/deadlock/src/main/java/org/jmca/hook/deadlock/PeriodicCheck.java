package org.jmca.hook.deadlock;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jmca.spi.MpiError;
import org.jmca.support.thread.HeapHeadroom;
import org.jmca.support.thread.LibraryGroup;
import org.jspecify.annotations.Nullable;

/** A thread that starts when first called, and makes a round each second while there is cause. */
final class PeriodicCheck implements AutoCloseable {
  private static final Duration JOIN = Duration.ofSeconds(5);

  private final String name;
  private final BooleanSupplier round;
  private final Semaphore calls = new Semaphore(0);
  private final Semaphore closing = new Semaphore(0);
  private final HeapHeadroom headroom = new HeapHeadroom();
  private @Nullable Thread thread;
  private volatile boolean closed;

  /** A round returns whether another should follow. */
  PeriodicCheck(String name, BooleanSupplier round) {
    this.name = name;
    this.round = round;
  }

  synchronized void call() {
    if (thread == null && !closed) {
      Thread made = LibraryGroup.newThread(name, this::serve);
      made.start();
      thread = made;
    }
    calls.release();
  }

  /** It interrupts nobody, since that would close the channel to the launcher under a round. */
  @Override
  public void close() {
    Thread started;
    synchronized (this) {
      closed = true;
      started = thread;
    }
    closing.release();
    calls.release();
    try {
      if (started != null) {
        var _ = started.join(JOIN);
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void serve() {
    try {
      boolean again = true;
      while (!closed) {
        calls.acquire(again ? 0 : 1);
        calls.drainPermits();
        again = closed || makeRound();
        var _ = closing.tryAcquire(1, TimeUnit.SECONDS);
      }
    } catch (InterruptedException | MpiError _) {
      // The rank has failed or is closing, so nothing is left to watch.
    }
  }

  private boolean makeRound() {
    try {
      return !headroom.allowsWork() || round.getAsBoolean();
    } catch (RuntimeException | Error failure) {
      if (!HeapHeadroom.ranOut(failure)) {
        throw failure;
      }
      return true; // It only looks, and the program may catch its own error and make room.
    }
  }
}
