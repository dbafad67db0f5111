package org.jmca.runtime.swap;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jmca.base.Scope;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Reply;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.route.LostPeers;
import org.jmca.spi.hook.SwapRecord;
import org.jmca.support.thread.LibraryGroup;

/** Takes a rank's orders to the coordinator, and sees them through if a rank dies meanwhile. */
final class Orders implements Coordinator.Participants {
  private static final Topic<Nothing, Nothing> SETTLE = JobSwap.step("swap.settle", Nothing.class);

  /** A connection breaks a moment before its rank is declared dead. */
  private static final Duration NOTICE_OF_DEATH = Duration.ofMillis(200);

  private static final int MOST_ATTEMPTS = 20;

  private final ControlChannel control;
  private final LostPeers lost;
  private final Participant participant;
  private final History history;
  private final Supplier<Duration> limit;

  Orders(
      ControlChannel control,
      LostPeers lost,
      Participant participant,
      History history,
      Supplier<Duration> limit) {
    this.control = control;
    this.lost = lost;
    this.participant = participant;
    this.history = history;
    this.limit = limit;
  }

  /** Has this rank coordinate, if it is the first or may become that. */
  void standBy(int rank, Scope scope) {
    if (rank > 0 && !lost.areSurvived()) {
      return;
    }
    Coordinator coordinator = scope.own(new Coordinator(this, rank, participant, limit));
    control.serve(Coordinator.TOPIC, coordinator::answer);
    if (lost.areSurvived()) {
      control.serve(
          SETTLE,
          _ -> {
            coordinator.settle();
            return Nothing.NOTHING;
          });
      lost.afterLoss(
          peer -> {
            if (peer < rank && lost.firstLiving() == rank) {
              LibraryGroup.newThread("jmca-swap", coordinator::settle).start();
            }
          });
    }
  }

  /** Returns what was done, or throws the refusal. */
  String submit(Order order) {
    long before = participant.decided();
    for (int attempt = 1; ; attempt++) {
      int losses = lost.count();
      Reply<String> reply = askCoordinator(Coordinator.TOPIC, order);
      String refusal = reply.refusal();
      if (refusal == null
          || !lost.areSurvived()
          || attempt == MOST_ATTEMPTS
          || (lost.count() == losses && !refusal.contains(Reply.BROKEN))
          || !settle()) {
        return reply.orThrow();
      }
      for (SwapRecord change : history.records()) {
        if (change.number() > before
            && change.committed()
            && change.order().equals(order.toString())) {
          return change.outcome();
        }
      }
    }
  }

  @Override
  public List<Reply<byte[]>> ask(
      List<Integer> ranks, IntFunction<Participant.Step> stepFor, Duration stepLimit) {
    return control.ask(ranks, Participant.TOPIC, stepFor, stepLimit);
  }

  @Override
  public List<Integer> living() {
    return lost.living();
  }

  /** Returns whether every living rank now knows how the last change has ended. */
  private boolean settle() {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      LockSupport.parkNanos(NOTICE_OF_DEATH.toNanos());
      String refusal = askCoordinator(SETTLE, Nothing.NOTHING).refusal();
      if (refusal == null || !refusal.startsWith(Reply.BROKEN)) {
        return refusal == null;
      }
    }
    return false;
  }

  private <Q, A> Reply<A> askCoordinator(Topic<Q, A> topic, Q request) {
    Duration patience = limit.get().multipliedBy(Coordinator.LIMITS_PER_ORDER + 1);
    return control.ask(lost.firstLiving(), topic, request, patience);
  }
}
