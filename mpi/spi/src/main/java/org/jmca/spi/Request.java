package org.jmca.spi;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * An operation that completes later. It belongs to whoever started it, never to the component that
 * serves it, so it outlives a swap. All its state is guarded by the rank's lock.
 */
public abstract class Request implements Progress.Condition {
  /** Runs under the lock, perhaps deep in a transport's poll: it notes the fact and returns. */
  @FunctionalInterface
  public interface Listener {
    void completed(Request request);
  }

  private boolean complete;
  private boolean cancelled;
  private @Nullable MpiError error;
  private @Nullable MpiError cancelledBy;
  private @Nullable Listener listener;
  private @Nullable Thread sleeper;

  protected Request() {}

  /** Whether it has completed, well or badly. */
  @Override
  public final boolean isMet() {
    return complete;
  }

  public final boolean isCancelled() {
    return cancelled;
  }

  public final @Nullable MpiError error() {
    return error;
  }

  /** Sets who hears of each later completion, until another listener or null replaces it. */
  public final void listen(@Nullable Listener newListener) {
    listener = newListener;
  }

  /** Whoever serves the request must not touch it after this call: its owner may reuse it. */
  public final void complete() {
    complete = true;
    if (sleeper != null) {
      LockSupport.unpark(sleeper);
    }
    if (listener != null) {
      listener.completed(this);
    }
  }

  /**
   * For the runtime: has a thread unparked when this completes. Returns false if another has asked
   * first.
   */
  public final boolean wakeOnCompletion(Thread thread) {
    sleeper = sleeper == null ? thread : sleeper;
    return sleeper == thread;
  }

  /** For the runtime: ends what {@link #wakeOnCompletion} began. */
  public final void stopWaking(Thread thread) {
    sleeper = sleeper == thread ? null : sleeper;
  }

  /** Completes it with an error. */
  public final void fail(MpiError cause) {
    spoil(cause);
    complete();
  }

  /** Records the error that it will complete with, unless it has one already. */
  public final void spoil(MpiError cause) {
    if (error == null) {
      error = cause;
    }
  }

  /** For whoever is about to cancel it: if that succeeds, it completes with this error instead. */
  public final void failIfCancelled(MpiError cause) {
    cancelledBy = cause;
  }

  /** Completes it as one that never took place. */
  public final void completeCancelled() {
    if (cancelledBy == null) {
      cancelled = true;
    } else {
      spoil(cancelledBy);
    }
    complete();
  }

  /** Makes it pending again. */
  protected final void rearm() {
    complete = false;
    cancelled = false;
    error = null;
    cancelledBy = null;
  }
}
