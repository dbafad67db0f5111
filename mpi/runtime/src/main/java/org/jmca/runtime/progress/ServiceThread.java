package org.jmca.runtime.progress;

import java.time.Duration;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.support.thread.Deadline;
import org.jmca.support.thread.HeapHeadroom;
import org.jmca.support.thread.Uninterruptible;
import org.jspecify.annotations.Nullable;

/**
 * The rank's own thread. It runs the tasks that may block, one at a time and outside the lock, and
 * keeps messages moving while the program computes.
 */
public final class ServiceThread implements Executor, AutoCloseable {
  private static final long SHORTEST_REST_NANOS = 20_000;
  private static final long LONGEST_REST_NANOS = 50_000_000;
  private static final Duration JOIN = Duration.ofSeconds(5);

  private record ThreadWatch(Thread over, Runnable afterwards) {}

  private final ProgressEngine progress;
  private final ConcurrentLinkedQueue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final Thread thread;
  private final AtomicInteger attending = new AtomicInteger();
  private final HeapHeadroom headroom = new HeapHeadroom();
  private volatile Runnable whenIdle = () -> {};
  private volatile long attentiveRestNanos = LONGEST_REST_NANOS;
  private volatile @Nullable ThreadWatch threadWatch;
  private volatile boolean closed;

  public ServiceThread(String name, ProgressEngine progress) {
    this.progress = progress;
    this.thread = new Thread(null, this::serve, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
  }

  public void start() {
    thread.start();
  }

  /** Any thread may call it, under the lock too. A task that throws fails the rank. */
  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    LockSupport.unpark(thread);
  }

  /** Has it rest no longer than this until the result is closed, as peers will want answers. */
  public AutoCloseable attend(long restNanos) {
    attentiveRestNanos = restNanos;
    attending.incrementAndGet();
    LockSupport.unpark(thread);
    return attending::decrementAndGet;
  }

  /** Runs the task soon after the thread has ended. There is room for one such. */
  public void executeAfter(Thread watched, Runnable task) {
    threadWatch = new ThreadWatch(watched, task);
  }

  /** Runs the action, which must not allocate, before each rest. There is room for one such. */
  public void whenIdle(Runnable action) {
    whenIdle = action;
  }

  @Override
  public void close() {
    closed = true;
    LockSupport.unpark(thread);
    Uninterruptible.join(thread, Deadline.after(JOIN));
  }

  private void serve() {
    long rest = LONGEST_REST_NANOS;
    while (!closed) {
      if (headroom.allowsWork() && (runNextTask() || progress.pollIfNeglected())) {
        // More may follow soon, as in the middle of a long message.
        rest = SHORTEST_REST_NANOS;
      } else {
        checkWatchedThread();
        whenIdle.run();
        var _ = Thread.interrupted(); // A program may interrupt all threads.
        LockSupport.parkNanos(this, rest);
        rest = Math.min(2 * rest, attending.get() > 0 ? attentiveRestNanos : LONGEST_REST_NANOS);
      }
    }
  }

  private void checkWatchedThread() {
    ThreadWatch kept = threadWatch;
    if (kept != null && !kept.over().isAlive()) {
      threadWatch = null;
      execute(kept.afterwards());
    }
  }

  private boolean runNextTask() {
    Runnable task = tasks.poll();
    if (task == null) {
      return false;
    }
    try {
      task.run();
    } catch (MpiError failure) {
      progress.fail(failure);
    } catch (RuntimeException | LinkageError failure) {
      progress.fail(new MpiError(ErrorClass.INTERN, failure.toString(), failure));
    }
    return true;
  }
}
