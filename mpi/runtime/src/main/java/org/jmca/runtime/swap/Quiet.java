package org.jmca.runtime.swap;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jmca.runtime.RankCore;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Deadline;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.PeerRoute;

/** Brings every pair of ranks to rest: nothing more is sent, and all that was sent has arrived. */
final class Quiet {
  static final String DRAIN = "drain";
  private static final long REST_NANOS = 50_000;

  private final RankCore core;
  private final ProgressEngine progress;
  private final Duration limit;

  Quiet(RankCore core, Duration limit) {
    this.core = core;
    this.progress = core.progress();
    this.limit = limit;
  }

  /** Tells each rank how many fragments each of the others has sent to it. */
  static void lead(Swap.Rounds rounds) {
    List<Message> sent = rounds.run(Swap.PAUSE, Message.EMPTY);
    Map<Integer, List<Message>> byReceiver = new HashMap<>();
    for (int sender = 0; sender < sent.size(); sender++) {
      for (Message count : sent.get(sender).messages()) {
        byReceiver
            .computeIfAbsent(count.integer(0), _ -> new ArrayList<>())
            .add(Message.of(sender, count.number(1)));
      }
    }
    rounds.run(DRAIN, rank -> Message.ofAll(byReceiver.getOrDefault(rank, List.of())));
  }

  Duration limit() {
    return limit;
  }

  /** Code takes milliseconds to load and link at its first run, which the pause should not hold. */
  void rehearse() {
    lead((_, inputFor) -> List.of(Message.of(Message.of(0, inputFor.apply(0).size()))));
    var _ = pause();
    resume();
  }

  Message pause() {
    List<Message> sent = new ArrayList<>();
    progress.lockFirst();
    try {
      core.router().pause(true);
      for (PeerRoute route : core.router().routes()) {
        sent.add(Message.of(route.peer().index(), route.sent()));
      }
    } finally {
      progress.unlock();
    }
    // A transport may hold fragments back until it is polled, and the program may be computing.
    core.service().execute(() -> {});
    return Message.ofAll(sent);
  }

  Message drain(Message counts) {
    Deadline deadline = Deadline.after(limit);
    for (Message count : counts.messages()) {
      PeerRoute route = core.route(count.integer(0));
      while (!hasReceived(route, count.number(1))) {
        progress.checkAlive();
        if (deadline.hasPassed()) {
          throw new ControlException(
              "what " + route.peer() + " had sent did not arrive within " + deadline);
        }
        LockSupport.parkNanos(REST_NANOS);
      }
    }
    return Message.EMPTY;
  }

  void resume() {
    progress.lockFirst();
    try {
      core.router().pause(false);
      progress.poll();
    } finally {
      progress.unlock();
    }
    progress.wake();
    core.service().execute(() -> {});
  }

  private boolean hasReceived(PeerRoute route, long fragments) {
    progress.lockFirst();
    try {
      progress.drain();
      return route.received() >= fragments;
    } finally {
      progress.unlock();
    }
  }
}
