package org.jmca.junit.coll;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jspecify.annotations.Nullable;

/** The progress of a rank with one thread. All ranks of a job share the lock. */
final class SimulatedProgress implements Progress {
  private static final long PATIENCE_SECONDS = 30;

  private final ReentrantLock lock;
  private final List<Source> sources = new CopyOnWriteArrayList<>();
  private final Queue<Runnable> deferred = new ArrayDeque<>();
  private volatile @Nullable Thread waiter;
  private volatile @Nullable MpiError failure;

  SimulatedProgress(ReentrantLock lock) {
    this.lock = lock;
  }

  @Override
  public void lock() {
    if (isHeld()) {
      throw new IllegalStateException("the rank's lock is not reentrant");
    }
    lock.lock();
  }

  @Override
  public void unlock() {
    lock.unlock();
  }

  boolean isHeld() {
    return lock.isHeldByCurrentThread();
  }

  @Override
  public void await(Condition condition) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    waiter = Thread.currentThread();
    while (!test(condition)) {
      if (failure != null) {
        throw failure;
      }
      if (System.nanoTime() > deadline) {
        throw new MpiError(ErrorClass.OTHER, "it hangs: no end after " + PATIENCE_SECONDS + " s");
      }
      sources.forEach(Source::willSleep);
      unlocked(() -> LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50)));
    }
  }

  @Override
  public boolean test(Condition condition) {
    for (int events = 1; events > 0 && !condition.isMet(); ) {
      events = deferred.size();
      for (Source source : sources) {
        events += source.poll();
      }
      while (!deferred.isEmpty()) {
        events++;
        unlocked(deferred.remove());
      }
    }
    return condition.isMet();
  }

  private void unlocked(Runnable action) {
    lock.unlock();
    try {
      action.run();
    } finally {
      lock.lock();
    }
  }

  @Override
  public void activate(Source source) {
    if (sources.contains(source)) {
      throw new IllegalStateException(source + " is being polled already");
    }
    sources.add(source);
  }

  @Override
  public void deactivate(Source source) {
    sources.remove(source);
  }

  @Override
  public void defer(Runnable userCode) {
    deferred.add(userCode);
  }

  @Override
  public void wake() {
    LockSupport.unpark(waiter);
  }

  @Override
  public void fail(MpiError cause) {
    failure = cause;
    wake();
  }
}
