package org.jmca.osc.rdma;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import org.jmca.spi.Progress;

/**
 * A window's steps that wait: for room in the transport, or for their time. Used under the lock.
 */
final class Agenda implements Progress.Source {
  private static final long FIRST_PAUSE_NANOS = 20_000;
  private static final int MOST_DOUBLINGS = 8;

  private record Timer(long due, Runnable action) {}

  private final Progress progress;
  private final Set<Target> backlogged = new LinkedHashSet<>();
  private final PriorityQueue<Timer> timers =
      new PriorityQueue<>((one, other) -> Long.signum(one.due() - other.due()));
  private boolean polled;

  Agenda(Progress progress) {
    this.progress = progress;
  }

  void attend(Target target) {
    backlogged.add(target);
    activate();
  }

  /** Runs it after a pause that doubles with the number of tries, up to 5 ms. */
  void retry(int tries, Runnable action) {
    timers.add(
        new Timer(
            System.nanoTime() + (FIRST_PAUSE_NANOS << Math.min(tries, MOST_DOUBLINGS)), action));
    activate();
  }

  @Override
  public int poll() {
    int events = 0;
    for (Target target : List.copyOf(backlogged)) {
      events += target.drain();
    }
    backlogged.removeIf(Target::isDrained);
    while (!timers.isEmpty() && System.nanoTime() - timers.element().due() >= 0) {
      timers.remove().action().run();
    }
    if (backlogged.isEmpty() && timers.isEmpty()) {
      stop();
    }
    return events;
  }

  void stop() {
    polled = false;
    progress.deactivate(this);
  }

  private void activate() {
    if (!polled) {
      polled = true;
      progress.activate(this);
    }
  }
}
