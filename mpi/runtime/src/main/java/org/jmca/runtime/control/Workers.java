package org.jmca.runtime.control;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jmca.support.thread.Deadline;
import org.jmca.support.thread.LibraryGroup;
import org.jmca.support.thread.Uninterruptible;
import org.jspecify.annotations.Nullable;

/** The channel's threads and time limits. Nothing runs before it is needed. */
final class Workers implements AutoCloseable {
  private static final Duration JOIN = Duration.ofSeconds(5);

  /** A time limit that is running. */
  interface Limit extends AutoCloseable {
    @Override
    void close();
  }

  private final String name;
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private @Nullable ScheduledThreadPoolExecutor timer;
  private boolean closed;

  Workers(String name) {
    this.name = name;
  }

  void start(Runnable task) {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    newThread(task).start();
  }

  /** Closes the link when the time is up, unless the result has been closed by then. */
  Limit limit(Connection link, Duration time) {
    Future<?> expiry = schedule(link, time);
    return () -> expiry.cancel(false);
  }

  /** Waits a bounded time for the threads, which their owners have told to end. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      if (timer != null) {
        timer.shutdownNow();
      }
    }
    Deadline deadline = Deadline.after(JOIN);
    threads.forEach(thread -> Uninterruptible.join(thread, deadline));
  }

  private synchronized Future<?> schedule(Connection link, Duration time) {
    if (closed) {
      throw new ControlException("the control channel has closed");
    }
    if (timer == null) {
      timer = new ScheduledThreadPoolExecutor(1, this::newThread);
      timer.setRemoveOnCancelPolicy(true);
    }
    return timer.schedule(link::close, time.toNanos(), TimeUnit.NANOSECONDS);
  }

  Thread newThread(Runnable task) {
    Thread thread = LibraryGroup.newThread(name, task);
    threads.add(thread);
    return thread;
  }
}
