package org.jmca.base.host;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jmca.base.McaException;
import org.jmca.base.Scope;
import org.jmca.base.Selection;
import org.jspecify.annotations.Nullable;

/** Lets calls through to the current modules of a live selection, and holds them during a swap. */
final class ModuleGate<M> {
  /** One selection, and the threads that are in it. */
  private static final class Generation<M> {
    final Selection<M> selection;
    final List<Thread> callers = new ArrayList<>();

    Generation(Selection<M> selection) {
      this.selection = selection;
    }
  }

  private final String subject;
  private final Duration patience;
  // A thread for each call, in the current modules or in former ones.
  private final List<Thread> inside = new ArrayList<>();
  private @Nullable Generation<M> current;
  private String vacancy = "";
  private boolean paused;
  private boolean closed;

  ModuleGate(Selection<M> first, Duration patience) {
    this.subject = first.subject();
    this.patience = patience;
    this.current = new Generation<>(first);
  }

  <R extends @Nullable Object, X extends Exception> R call(LiveSelection.Call<? super M, R, X> call)
      throws X {
    Generation<M> entered = enter();
    try {
      return call.on(entered.selection.module());
    } finally {
      leave(entered);
    }
  }

  /** Null while there is no module. */
  synchronized @Nullable Selection<M> selection() {
    return current == null ? null : current.selection;
  }

  /** Holds new calls until {@link #resume}, and waits for those under way. */
  synchronized void pause() {
    paused = true;
    if (isCalling() || !await(inside::isEmpty)) {
      throw new McaException("a call for " + subject + " is still under way");
    }
  }

  synchronized void resume() {
    paused = false;
    notifyAll();
  }

  /**
   * Sends new calls to other modules, or has them wait. The old ones close after their last call.
   */
  void switchTo(@Nullable Selection<M> next, String whyNone) {
    try (Scope unused = new Scope("the modules that " + subject + " has left")) {
      synchronized (this) {
        if (current != null && current.callers.isEmpty()) {
          unused.own(current.selection);
        }
        if (next != null && closed) {
          unused.own(next);
        }
        current = next == null || closed ? null : new Generation<>(next);
        vacancy = whyNone;
        resume();
      }
    }
  }

  /** Gives the calls in former modules time to end, before those are closed by force. */
  synchronized void awaitDrained() {
    var _ =
        isCalling() || await(() -> inside.size() == (current == null ? 0 : current.callers.size()));
  }

  void close() {
    synchronized (this) {
      closed = true;
    }
    switchTo(null, "");
    awaitDrained();
  }

  private synchronized Generation<M> enter() {
    boolean passes = await(() -> closed || (current != null && (!paused || isCalling())));
    if (closed) {
      throw new McaException("the selection for " + subject + " has closed");
    }
    if (!passes || current == null) {
      throw new McaException(
          "a call for %s has waited %d s, since %s"
              .formatted(
                  subject,
                  patience.toSeconds(),
                  current == null ? vacancy : "a swap has paused it"));
    }
    current.callers.add(Thread.currentThread());
    inside.add(Thread.currentThread());
    return current;
  }

  private void leave(Generation<M> left) {
    boolean last;
    synchronized (this) {
      left.callers.remove(Thread.currentThread());
      last = left != current && left.callers.isEmpty();
    }
    try {
      if (last) {
        left.selection.close();
      }
    } finally {
      synchronized (this) {
        inside.remove(Thread.currentThread());
        notifyAll();
      }
    }
  }

  private boolean isCalling() {
    return inside.contains(Thread.currentThread());
  }

  /** Under the monitor. Interrupts are kept for later. */
  private boolean await(BooleanSupplier condition) {
    long end = System.nanoTime() + patience.toNanos();
    boolean interrupted = false;
    while (!condition.getAsBoolean() && end - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      } catch (InterruptedException _) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return condition.getAsBoolean();
  }
}
