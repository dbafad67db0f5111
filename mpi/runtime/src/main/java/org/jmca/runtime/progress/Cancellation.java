package org.jmca.runtime.progress;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Ends the waits of one owner, such as a session, with an error. A thread says whose call it is
 * making with {@link ProgressEngine#callFor}, so that no layer in between has to pass that on.
 */
public final class Cancellation {
  private static final long LEAVING_NANOS = 5_000_000_000L;
  private static final long LOOK_NANOS = 100_000;

  /** What threads keep. A container's threads outlive this bundle, and must not pin its classes. */
  final WeakReference<Cancellation> reference = new WeakReference<>(this);

  private final ProgressEngine progress;
  private final @Nullable Cancellation outer;
  private volatile @Nullable MpiError cause;

  // Under the rank's lock.
  private final List<Thread> waiting = new ArrayList<>();

  public Cancellation(ProgressEngine progress) {
    this(progress, null);
  }

  private Cancellation(ProgressEngine progress, @Nullable Cancellation outer) {
    this.progress = progress;
    this.outer = outer;
  }

  /** One that is also cancelled with the owner of the current call. */
  public static Cancellation withinCall(ProgressEngine progress) {
    return new Cancellation(progress, progress.caller());
  }

  /** Does work whose waits belong to this, whatever call it is part of. */
  public <T> T guard(Supplier<T> work) {
    check();
    Cancellation before = progress.caller();
    progress.callFor(this);
    try {
      return work.get();
    } finally {
      progress.callFor(before);
    }
  }

  /** Outside the lock. Returns once the waits have ended and withdrawn what they had posted. */
  public void cancel(MpiError why) {
    progress.runFirst(
        () -> {
          cause = cause == null ? why : cause;
          waiting.forEach(LockSupport::unpark);
        });
    progress.wake();
    // One may be running the program's own code, which takes as long as it likes.
    for (long end = System.nanoTime() + LEAVING_NANOS;
        hasOtherWaiters() && end - System.nanoTime() > 0; ) {
      LockSupport.parkNanos(LOOK_NANOS);
    }
    progress.runFirst(progress::drain); // A send is withdrawn by a message.
  }

  boolean isCancelled() {
    return cause != null || (outer != null && outer.isCancelled());
  }

  void check() {
    if (outer != null) {
      outer.check();
    }
    MpiError why = cause;
    if (why != null) {
      throw why.again();
    }
  }

  void enter() {
    waiting.add(Thread.currentThread());
    if (outer != null) {
      outer.enter();
    }
  }

  void leave() {
    waiting.remove(Thread.currentThread());
    if (outer != null) {
      outer.leave();
    }
  }

  private boolean hasOtherWaiters() {
    progress.lockFirst();
    try {
      return waiting.stream().anyMatch(thread -> thread != Thread.currentThread());
    } finally {
      progress.unlock();
    }
  }
}
