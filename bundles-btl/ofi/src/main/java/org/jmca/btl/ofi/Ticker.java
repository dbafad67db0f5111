package org.jmca.btl.ofi;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jmca.spi.Progress;
import org.jmca.support.thread.LibraryGroup;

/**
 * Wakes a sleeping rank, so that it polls. Most providers move only then, and none rings a
 * doorbell. A descriptor to wait on would cost each completion a system call, and some providers
 * have none.
 */
final class Ticker implements AutoCloseable {
  private static final long FIRST_NAP_NANOS = 50_000;

  private final Progress progress;
  private final long longestNapNanos;
  private final Thread thread = LibraryGroup.newThread("jmca-btl-ofi", this::run);
  private volatile long dueNapNanos;
  private volatile boolean closed;

  // Under the rank's lock.
  private long napNanos;

  Ticker(Progress progress, Duration longestNap) {
    this.progress = progress;
    this.longestNapNanos = longestNap.toNanos();
    thread.start();
  }

  /** Under the lock: asks for one tick, which comes later each time that nothing has happened. */
  void arm() {
    if (dueNapNanos == 0) {
      napNanos = Math.min(Math.max(FIRST_NAP_NANOS, 2 * napNanos), longestNapNanos);
      dueNapNanos = napNanos;
      LockSupport.unpark(thread);
    }
  }

  /** Under the lock. */
  void noteTraffic() {
    napNanos = 0;
  }

  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(thread);
  }

  private void run() {
    while (!closed) {
      var _ = Thread.interrupted(); // A program may interrupt all threads.
      long nap = dueNapNanos;
      if (nap == 0) {
        LockSupport.park(this);
      } else {
        LockSupport.parkNanos(this, nap);
        dueNapNanos = 0;
        progress.wake();
      }
    }
  }
}
