package org.jmca.runtime.progress;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock that costs one compare-and-set to take and one plain store to release. The release wakes
 * nobody, which is what makes it cheap, so contenders poll. Its holder can see that they do.
 */
final class RankLock {
  private static final int SPINS = 64;
  private static final int YIELDS = 256;
  private static final long NAP_NANOS = 50_000;

  // Not a VarHandle, which is slow until it has been compiled.
  private final AtomicInteger held = new AtomicInteger();
  private final AtomicInteger contenders = new AtomicInteger();
  private volatile int reserved;

  void lock() {
    if (!tryLock()) {
      contend(false);
    }
  }

  boolean tryLock() {
    return reserved == 0 && held.compareAndSet(0, 1);
  }

  /** For the runtime's own threads: the program's stand back until this one has the lock. */
  void lockFirst() {
    reserve(1);
    contend(true);
    reserve(-1);
  }

  void unlock() {
    held.setRelease(0);
  }

  boolean isWanted() {
    return contenders.get() != 0;
  }

  private synchronized void reserve(int change) {
    reserved += change;
  }

  private void contend(boolean first) {
    contenders.incrementAndGet();
    boolean interrupted = false;
    int attempts = 0;
    while (held.get() != 0 || (reserved != 0 && !first) || !held.compareAndSet(0, 1)) {
      if (attempts < SPINS) {
        attempts++;
        Thread.onSpinWait();
      } else if (attempts < SPINS + YIELDS) {
        attempts++;
        Backoff.giveWay();
      } else {
        interrupted |= Thread.interrupted();
        LockSupport.parkNanos(this, NAP_NANOS);
      }
    }
    contenders.decrementAndGet();
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
