package org.jmca.pml.ob1;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.jmca.pml.ob1.PeerStates.Pair;
import org.jmca.spi.pml.Pending;
import org.jmca.spi.pml.PmlState;
import org.jmca.spi.pml.Transfer;

/**
 * What ob1 shows of its queues, and what it leaves to a successor. That may be another build, so
 * the details are lists: the next ticket, and then one for each pair, as {@link #describe} has it.
 */
final class Handover {
  private static final String FORMAT = "ob1 1";

  private Handover() {}

  static Pending pending(Matcher matcher, PeerStates pairs, Tickets tickets) {
    List<Transfer> moving = new ArrayList<>();
    Set<Integer> owed = new HashSet<>();
    for (Pair pair : pairs.all()) {
      moving.addAll(pair.out.queued);
      moving.addAll(pair.out.streaming);
      moving.addAll(pair.in.accepting);
      moving.addAll(pair.in.incoming);
      if (pair.out.queued.size() + pair.out.cancelling.size() + pair.in.withdrawn.size() > 0) {
        owed.add(pair.route.peer().index());
      }
    }
    return new Pending(matcher.posted(), matcher.unexpected(), tickets.oldestFirst(), moving, owed);
  }

  static PmlState stateOf(Matcher matcher, PeerStates pairs, Tickets tickets) {
    List<Object> details = new ArrayList<>();
    details.add(tickets.next());
    for (Pair pair : pairs.all()) {
      details.add(describe(pair));
    }
    return new PmlState(pending(matcher, pairs, tickets), FORMAT, details, List.of());
  }

  static void restore(PmlState state, Matcher matcher, PeerStates pairs, Tickets tickets) {
    Pending pending = state.pending();
    if (state.format().equals(FORMAT)) {
      List<Object> details = state.details();
      tickets.skipTo((Long) details.getFirst());
      pending.unmatched().forEach(tickets::add);
      details.subList(1, details.size()).forEach(pair -> restore((List<?>) pair, pairs));
    } else if (!pending.isAtRest()
        || !pending.unmatched().isEmpty()
        || pending.unexpected().stream().anyMatch(message -> message.payload() == null)) {
      throw new IllegalStateException("ob1 cannot finish the transfers of " + state.format());
    }
    matcher.restore(pending.posted(), pending.unexpected());
  }

  private static List<Object> describe(Pair pair) {
    return List.of(
        pair.route.peer().index(),
        pair.out.creditUsed,
        List.copyOf(pair.out.queued),
        List.copyOf(pair.out.streaming),
        List.copyOf(pair.out.cancelling),
        pair.in.creditOwed,
        List.copyOf(pair.in.accepting),
        List.copyOf(pair.in.incoming),
        List.copyOf(pair.in.withdrawn));
  }

  private static void restore(List<?> description, PeerStates pairs) {
    Iterator<?> next = description.iterator();
    Pair pair = pairs.with((Integer) next.next());
    pair.out.creditUsed = (Long) next.next();
    refill(pair.out.queued, next.next());
    refill(pair.out.streaming, next.next());
    refill(pair.out.cancelling, next.next());
    pair.in.creditOwed = (Long) next.next();
    refill(pair.in.accepting, next.next());
    refill(pair.in.incoming, next.next());
    refill(pair.in.withdrawn, next.next());
    pairs.attend(pair);
  }

  @SuppressWarnings("unchecked") // The format says what each list holds.
  private static <T> void refill(Queue<T> queue, Object items) {
    queue.addAll((List<T>) items);
  }
}
