package org.jmca.runtime.fault;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.Reply;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.route.LostPeers;
import org.jmca.support.thread.Deadline;

/**
 * A fence of the living ranks, on the control channel. The first of them asks each whether it has
 * arrived, and the others ask the first whether all have.
 */
final class SurvivorsFence {

  private static final Topic<Integer, Boolean> HAS_ARRIVED =
      new Topic<>("fault.arrived", Integer.class, Boolean.class);
  private static final Topic<Integer, Boolean> HAS_OPENED =
      new Topic<>("fault.opened", Integer.class, Boolean.class);
  private static final Duration HOLD = Duration.ofSeconds(1);

  private final int self;
  private final LostPeers lost;
  private final ControlChannel control;

  // Counts of fences, under this monitor.
  private int arrivals;
  private int openings;

  SurvivorsFence(int self, LostPeers lost, ControlChannel control) {
    this.self = self;
    this.lost = lost;
    this.control = control;
    control.serve(HAS_ARRIVED, nth -> holdUntil(() -> arrivals >= nth));
    control.serve(HAS_OPENED, nth -> holdUntil(() -> openings >= nth));
  }

  void pass(boolean isLast) {
    int nth = arrive();
    int first = lost.firstLiving();
    while (first != self && !awaitYes(first, HAS_OPENED, nth, isLast)) {
      first = lost.firstLiving();
    }
    if (first == self) {
      for (int rank : lost.living()) {
        boolean _ = awaitYes(rank, HAS_ARRIVED, nth, isLast);
      }
    }
    open(nth);
  }

  /**
   * Returns false if the rank is lost first. At the last fence, one that is gone may have passed.
   */
  private boolean awaitYes(int rank, Topic<Integer, Boolean> question, int nth, boolean isLast) {
    while (!lost.contains(rank) && !Thread.currentThread().isInterrupted()) {
      Reply<Boolean> reply = control.ask(rank, question, nth, ControlChannel.NO_LIMIT);
      if (reply.refusal() == null ? reply.orThrow() : isLast) {
        return true;
      }
      if (reply.refusal() != null) {
        boolean _ = lost.await(rank, HOLD);
      }
    }
    return Thread.currentThread().isInterrupted(); // The rank has failed, and waits no more.
  }

  private synchronized int arrive() {
    notifyAll();
    return ++arrivals;
  }

  private synchronized void open(int nth) {
    openings = nth;
    notifyAll();
  }

  private synchronized boolean holdUntil(BooleanSupplier condition) {
    Deadline deadline = Deadline.after(HOLD);
    try {
      while (!condition.getAsBoolean() && !deadline.hasPassed()) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline.left().toNanos());
      }
    } catch (InterruptedException _) {
      // The asker asks again.
    }
    return condition.getAsBoolean();
  }
}
