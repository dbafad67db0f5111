package org.jmca.runtime.swap;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.runtime.route.PeerRoute;
import org.jmca.runtime.route.Router;
import org.jmca.support.thread.Deadline;

/** Brings every pair of ranks to rest: nothing more is sent, and all that was sent has arrived. */
public record Quiescence(Router router, ProgressEngine progress, Executor service) {
  /** Numbers of fragments, by the index of the peer at the other end. */
  record Counts(Map<Integer, Long> byPeer) {}

  static final Topic<Nothing, Counts> PAUSE = JobSwap.step(JobSwap.PAUSE, Counts.class);
  static final Topic<Counts, Nothing> DRAIN = new Topic<>("drain", Counts.class, Nothing.class);

  /** Tells each rank how many fragments each of the others has sent to it. */
  static void lead(JobSwap.Rounds rounds) {
    Map<Integer, Counts> byReceiver = byReceiver(rounds.run(PAUSE));
    rounds.runEach(DRAIN, rank -> byReceiver.getOrDefault(rank, new Counts(Map.of())));
  }

  /** Code takes milliseconds to load and link at its first run, which the pause should not hold. */
  void rehearse() {
    var _ = byReceiver(Map.of(0, pause()));
    resume();
  }

  Counts pause() {
    Map<Integer, Long> sent = new HashMap<>();
    progress.runFirst(
        () -> {
          router.pause(true);
          router.routes().forEach(route -> sent.put(route.peer().index(), route.sent()));
        });
    // A transport may hold fragments back until it is polled, and the program may be computing.
    service.execute(() -> {});
    return new Counts(sent);
  }

  void drain(Counts expected, Duration limit) {
    Deadline deadline = Deadline.after(limit);
    for (Map.Entry<Integer, Long> count : expected.byPeer().entrySet()) {
      PeerRoute route = router.route(count.getKey());
      if (!router.awaitReceived(route, count.getValue(), deadline)) {
        throw new ControlException(
            "what " + route.peer() + " had sent did not arrive within " + deadline);
      }
    }
  }

  void resume() {
    progress.runFirst(
        () -> {
          router.pause(false);
          progress.poll();
        });
    progress.wake();
    service.execute(() -> {});
  }

  private static Map<Integer, Counts> byReceiver(Map<Integer, Counts> sent) {
    Map<Integer, Counts> byReceiver = new HashMap<>();
    for (Map.Entry<Integer, Counts> sender : sent.entrySet()) {
      for (Map.Entry<Integer, Long> count : sender.getValue().byPeer().entrySet()) {
        byReceiver
            .computeIfAbsent(count.getKey(), _ -> new Counts(new HashMap<>()))
            .byPeer()
            .put(sender.getKey(), count.getValue());
      }
    }
    return byReceiver;
  }
}
