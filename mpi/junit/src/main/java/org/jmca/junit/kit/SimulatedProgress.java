package org.jmca.junit.kit;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jspecify.annotations.Nullable;

/** The progress of a rank with one thread. Ranks may share a lock. */
public final class SimulatedProgress implements Progress {
  private static final long PATIENCE_SECONDS = 30;

  private final ReentrantLock lock;
  private final Duration nap;
  private final List<Source> sources = new CopyOnWriteArrayList<>();
  private final Queue<Runnable> deferred = new ArrayDeque<>();
  private final Semaphore wakes = new Semaphore(0);
  private volatile @Nullable MpiError failure;

  /** A waiting rank that nobody wakes looks again after each {@code nap}. */
  public SimulatedProgress(ReentrantLock lock, Duration nap) {
    this.nap = nap;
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

  /** Whether any source is being polled. */
  public boolean hasSources() {
    return !sources.isEmpty();
  }

  public boolean isHeld() {
    return lock.isHeldByCurrentThread();
  }

  @Override
  public void await(Condition condition) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (!test(condition)) {
      checkAlive();
      sources.forEach(Source::willSleep);
      if (step() == 0 && !condition.isMet()) {
        long nanos = Math.min(nap.toNanos(), deadline - System.nanoTime());
        unlocked(() -> sleep(nanos));
      }
      if (System.nanoTime() - deadline >= 0) {
        throw new MpiError(ErrorClass.OTHER, "it hangs: no end after " + PATIENCE_SECONDS + " s");
      }
    }
  }

  @Override
  public boolean test(Condition condition) {
    for (int events = 1; events > 0 && !condition.isMet(); ) {
      events = step();
    }
    return condition.isMet();
  }

  private int step() {
    int events = deferred.size();
    for (Source source : sources) {
      events += source.poll();
    }
    while (!deferred.isEmpty()) {
      events++;
      unlocked(deferred.remove());
    }
    return events;
  }

  private void sleep(long nanos) {
    try {
      if (wakes.tryAcquire(nanos, TimeUnit.NANOSECONDS)) {
        wakes.drainPermits();
      }
    } catch (InterruptedException interrupted) {
      throw new MpiError(ErrorClass.OTHER, "the test was interrupted", interrupted);
    }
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
    if (!isHeld()) {
      throw new IllegalStateException(source + " was activated without the rank's lock");
    }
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
    wakes.release();
  }

  /** Throws the rank's failure, if it has one. */
  public void checkAlive() {
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void fail(MpiError cause) {
    failure = cause;
    wake();
  }
}
