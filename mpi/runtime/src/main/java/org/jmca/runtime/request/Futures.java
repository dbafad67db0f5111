package org.jmca.runtime.request;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jmca.runtime.progress.Cancellation;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress.Condition;
import org.jmca.spi.Request;
import org.jspecify.annotations.Nullable;

/**
 * Does the waiting for a rank's futures, and runs their callbacks, on threads of its own. One polls
 * while any request is open. A callback may block and call MPI, and holds up no other.
 */
public final class Futures implements AutoCloseable {
  /** Runs outside the lock. */
  @FunctionalInterface
  public interface Completion {
    /** {@code lost} is why the request will never complete, or null if it has. */
    void ended(@Nullable MpiError lost);
  }

  /** What the polling thread waits for: any of the open requests. */
  public final class AnyOpen implements Condition {
    private AnyOpen() {}

    @Override
    public boolean isMet() {
      return !due.isEmpty();
    }

    /** Under the lock. */
    public List<Request> requests() {
      return List.copyOf(open.keySet());
    }
  }

  private final ProgressEngine progress;
  private final SpareThreads threads;

  // Under the rank's lock.
  private final Map<Request, Completion> open = new LinkedHashMap<>();
  private final List<Runnable> due = new ArrayList<>();
  private boolean polling;

  public Futures(ProgressEngine progress, int rank) {
    this.progress = progress;
    this.threads = new SpareThreads("jmca-future-" + rank);
  }

  /** Outside the lock. If the request is complete already, the completion runs at once. */
  public void watch(Request request, Completion completion) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    boolean complete;
    boolean startsPolling = false;
    progress.lock();
    try {
      complete = request.isMet();
      if (!complete) {
        open.put(request, lost -> runWith(loader, () -> completion.ended(lost)));
        request.listen(completed -> end(completed, null));
        startsPolling = !polling;
        polling = true;
      }
    } finally {
      progress.unlock();
    }
    if (complete) {
      completion.ended(null);
    } else if (startsPolling) {
      threads.execute(this::poll);
    }
  }

  /** Outside the lock. Ends the wait for a request that is open. */
  public void giveUp(Request request, MpiError why) {
    progress.runFirst(() -> end(request, why));
  }

  /** What runs work as if the current thread did: with its class loader, and for its session. */
  public Executor forCaller() {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    Cancellation owner = progress.caller();
    return work ->
        threads.execute(
            () -> {
              progress.callFor(owner);
              runWith(loader, work);
            });
  }

  /** How many of its threads poll, work or are about to. It is 0 only if no future is open. */
  public int activeThreads() {
    return threads.unfinished();
  }

  public boolean owns(Thread thread) {
    return threads.owns(thread);
  }

  /** After the rank's engine has stopped, which fails the futures that are open. */
  @Override
  public void close() {
    threads.close();
  }

  private void end(Request request, @Nullable MpiError lost) {
    Completion completion = open.remove(request);
    if (completion != null) {
      request.listen(null);
      due.add(() -> completion.ended(lost));
      progress.wake();
    }
  }

  private void poll() {
    progress.callFor(null);
    for (boolean more = true; more; ) {
      Deque<Runnable> found;
      progress.lock();
      try {
        awaitAny();
        found = new ArrayDeque<>(due);
        due.clear();
        more = !open.isEmpty();
        polling = more;
      } finally {
        progress.unlock();
      }
      Runnable own = more ? null : found.pollLast();
      found.forEach(threads::execute);
      if (own != null) {
        own.run();
      }
    }
  }

  private void awaitAny() {
    try {
      progress.await(new AnyOpen());
    } catch (RuntimeException | Error failure) {
      MpiError lost = MpiError.of(failure);
      open.values().forEach(completion -> due.add(() -> completion.ended(lost)));
      open.clear();
    }
  }

  private static void runWith(@Nullable ClassLoader loader, Runnable work) {
    Thread.currentThread().setContextClassLoader(loader);
    try {
      work.run();
    } finally {
      Thread.currentThread().setContextClassLoader(null);
    }
  }
}
