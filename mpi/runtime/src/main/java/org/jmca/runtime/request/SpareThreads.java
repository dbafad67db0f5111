package org.jmca.runtime.request;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jmca.support.thread.LibraryGroup;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks that may block, and even wait for each other. It adds a thread only when the others
 * have stopped taking tasks.
 */
final class SpareThreads implements Executor {

  private static final long STALL_MILLIS = 1;
  private static final int THREADS_PER_STALL = 64;
  private static final long IDLE_NANOS = 2_000_000_000L;

  private final String name;
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final AtomicInteger unfinished = new AtomicInteger();

  // Under this monitor.
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private long taken;
  private int idle;
  private boolean standsBy;
  private boolean closed;

  SpareThreads(String name) {
    this.name = name;
  }

  @Override
  public synchronized void execute(Runnable task) {
    unfinished.incrementAndGet();
    tasks.add(task);
    findThread();
  }

  /** The tasks that wait or run. */
  int unfinished() {
    return unfinished.get();
  }

  boolean owns(Thread thread) {
    return threads.contains(thread);
  }

  /** From now on a thread ends as soon as it has no task. */
  synchronized void close() {
    closed = true;
    notifyAll();
  }

  private void findThread() {
    if (idle > 0) {
      notify();
    } else if (!standsBy) {
      Thread thread = LibraryGroup.newThread(name, this::serve);
      try {
        thread.start();
        threads.add(thread);
        standsBy = true;
      } catch (OutOfMemoryError noMoreThreads) {
        if (threads.isEmpty()) {
          throw noMoreThreads;
        } // Otherwise the task waits for one of them.
      }
    }
  }

  private void serve() {
    try {
      standBy();
      while (runNext()) {
        var _ = Thread.interrupted(); // It was meant for that task.
      }
    } finally {
      leave();
    }
  }

  private void standBy() {
    for (long seen = -1; isPassedBy(seen); ) {
      seen = taken();
      // The more there are, and above all that compute, the less another would help.
      long computing =
          threads.stream().filter(thread -> thread.getState() == Thread.State.RUNNABLE).count();
      LockSupport.parkNanos(
          TimeUnit.MILLISECONDS.toNanos(
              STALL_MILLIS * (computing + threads.size() / THREADS_PER_STALL)));
    }
  }

  private synchronized boolean isPassedBy(long seen) {
    standsBy = taken != seen && !tasks.isEmpty() && threads.size() > 2;
    return standsBy;
  }

  private synchronized long taken() {
    return taken;
  }

  private boolean runNext() {
    Runnable task = next();
    if (task != null) {
      try {
        task.run();
      } finally {
        unfinished.decrementAndGet();
      }
    }
    return task != null;
  }

  private synchronized @Nullable Runnable next() {
    long end = System.nanoTime() + IDLE_NANOS;
    idle++;
    while (tasks.isEmpty() && !closed && end - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      } catch (InterruptedException _) {
        // A program may interrupt all threads.
      }
    }
    idle--;
    taken++;
    Runnable task = tasks.poll();
    if (!tasks.isEmpty()) {
      findThread();
    }
    return task;
  }

  private synchronized void leave() {
    threads.remove(Thread.currentThread());
    if (!tasks.isEmpty()) {
      findThread();
    }
  }
}
