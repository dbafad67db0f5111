package org.jmca.runtime.progress;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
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
  private static final VarHandle HELD;

  static {
    try {
      HELD = MethodHandles.lookup().findVarHandle(RankLock.class, "held", boolean.class);
    } catch (ReflectiveOperationException impossible) {
      throw new ExceptionInInitializerError(impossible);
    }
  }

  private final AtomicInteger contenders = new AtomicInteger();
  private volatile boolean held;
  private volatile int reserved;

  void lock() {
    if (!tryLock()) {
      contend(false);
    }
  }

  boolean tryLock() {
    return reserved == 0 && HELD.compareAndSet(this, false, true);
  }

  /** For the runtime's own threads: the program's stand back until this one has the lock. */
  void lockFirst() {
    reserve(1);
    contend(true);
    reserve(-1);
  }

  void unlock() {
    HELD.setRelease(this, false);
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
    while (held || (reserved != 0 && !first) || !HELD.compareAndSet(this, false, true)) {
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
