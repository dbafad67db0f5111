package org.jmca.support.thread;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Work that an interrupt would break, as it closes channels and fails the container's locks. It
 * runs on a thread that the program does not know, while the caller waits and keeps its flag. The
 * caller moves no messages meanwhile.
 */
public final class Uninterruptible<T> implements Runnable {
  private final Supplier<T> work;
  private @Nullable T result;
  private @Nullable Throwable thrown;

  private Uninterruptible(Supplier<T> work) {
    this.work = work;
  }

  /** Returns or throws what the work does. */
  public static <T> T call(String threadName, Supplier<T> work) {
    Uninterruptible<T> task = new Uninterruptible<>(work);
    join(Thread.ofPlatform().group(LibraryGroup.current()).name(threadName).daemon().start(task));
    if (task.thrown instanceof Error error) {
      throw error;
    } else if (task.thrown instanceof RuntimeException exception) {
      throw exception;
    }
    return requireNonNull(task.result);
  }

  /** As {@link #call}, with no result. */
  public static void run(String threadName, Runnable work) {
    var _ =
        call(
            threadName,
            () -> {
              work.run();
              return work;
            });
  }

  @Override
  public void run() {
    try {
      result = work.get();
    } catch (RuntimeException | Error failure) {
      thrown = failure;
    }
  }

  /** Waits for the end of a thread, unless that is the caller. Interrupts are kept for later. */
  public static void join(Thread thread) {
    while (thread.isAlive() && thread != Thread.currentThread()) {
      join(thread, Deadline.after(Duration.ofDays(1)));
    }
  }

  /** As {@link #join(Thread)}, but no longer than until the deadline. */
  public static void join(Thread thread, Deadline deadline) {
    boolean interrupted = false;
    while (thread.isAlive() && thread != Thread.currentThread() && !deadline.hasPassed()) {
      try {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline.left().toNanos());
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
