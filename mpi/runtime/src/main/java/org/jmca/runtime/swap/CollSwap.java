package org.jmca.runtime.swap;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jmca.base.Identity;
import org.jmca.base.Instance;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.coll.Collectives;
import org.jmca.runtime.coll.Position;
import org.jmca.runtime.coll.Table;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Deadline;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.progress.Absence;
import org.jmca.runtime.route.Card;
import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.CollComponent;
import org.jspecify.annotations.Nullable;

/**
 * Holds new collectives until the members of each communicator know the furthest that any of them
 * has got, and changes modules at that point.
 *
 * <p>A member that has yet to make a communicator would choose new modules for calls that others
 * have made with the old. So the switch waits for a moment when no communicator is half made.
 */
final class CollSwap implements Swap {
  private static final String OFFER = "offer";
  private static final String CHOOSE = "choose";
  private static final String RESUME = "resume";
  private static final String AGREE = "agree";
  private static final String VACATE = "vacate";
  private static final String UNPROVIDED = "none";
  private static final int CATCH_UPS = 8;
  private static final long CATCH_UP_NANOS = 500_000;
  private static final long RETRY_NANOS = 50_000_000;

  private final Change change;
  private final CollSelector selector;
  private final Duration limit;
  private final @Nullable Absence absence;
  private final Map<Collectives, Table> tables = new HashMap<>();
  private final Set<String> vacant = new HashSet<>();
  private List<Collectives> held = List.of();
  private Positions agreed = new Positions();
  private @Nullable BiPredicate<Identity, Communicator> onAllMembers;

  CollSwap(Change change, CollSelector selector, Duration limit, @Nullable Absence absence) {
    this.change = change;
    this.selector = selector;
    this.limit = limit;
    this.absence = absence;
  }

  @Override
  public void lead(Rounds rounds) {
    rounds.run(CHOOSE, lacking(rounds.run(OFFER, Message.EMPTY)));
    Deadline deadline = Deadline.after(limit);
    Positions furthest = hold(rounds);
    while (furthest == null) {
      rounds.run(RESUME, Message.EMPTY);
      if (deadline.hasPassed()) {
        throw new ControlException(
            "for "
                + deadline
                + ", some ranks have had a communicator that others have yet to make");
      }
      LockSupport.parkNanos(RETRY_NANOS);
      furthest = hold(rounds);
    }
    furthest.dropIncomplete();
    Set<String> unserved = disagreements(rounds.run(AGREE, furthest.encode()));
    if (!unserved.isEmpty()) {
      rounds.run(VACATE, Message.ofAll(List.copyOf(unserved)));
    }
  }

  @Override
  public Message step(String name, Message input) {
    switch (name) {
      case OFFER -> {
        return Message.ofAll(roster().stream().map(one -> Card.protocol(one.identity())).toList());
      }
      case CHOOSE -> choose(input);
      case PAUSE -> {
        return pause(Positions.decode(input));
      }
      case RESUME -> selector.admitNew().forEach(Collectives::release);
      case AGREE -> {
        return agree(Positions.decode(input));
      }
      case VACATE -> vacant.addAll(input.texts());
      default -> throw Swap.unknownStep(name);
    }
    return Message.EMPTY;
  }

  @Override
  public void commit() {
    selector.chooseBy(onAllMembers, absence);
    for (Collectives comm : held) {
      Position position = agreed.of(comm.comm());
      if (position != null && vacant.contains(Positions.keyOf(comm.comm()))) {
        comm.vacateAt(position, requireNonNull(absence));
      } else if (position != null) {
        comm.switchAt(position, requireNonNull(tables.remove(comm)));
      }
    }
  }

  @Override
  public void committed() {
    selector.admitNew().forEach(Collectives::release);
  }

  @Override
  public void abort() {
    selector.admitNew().forEach(Collectives::release);
  }

  @Override
  public void finish() {
    tables.values().forEach(Table::close);
    selector.closeDrained();
  }

  /** For each component that some ranks have, the ranks that do not. */
  private static Message lacking(List<Message> offers) {
    Set<String> all = new TreeSet<>();
    offers.forEach(offer -> all.addAll(offer.texts()));
    List<Message> gaps = new ArrayList<>();
    for (int rank = 0; rank < offers.size(); rank++) {
      List<String> own = offers.get(rank).texts();
      for (String protocol : all) {
        if (!own.contains(protocol)) {
          gaps.add(Message.of(protocol, rank));
        }
      }
    }
    return Message.ofAll(gaps);
  }

  /** Null if some communicator is still half made after those behind have had time to catch up. */
  private static @Nullable Positions hold(Rounds rounds) {
    Positions furthest = new Positions();
    for (int attempt = 0; attempt < CATCH_UPS; attempt++) {
      List<Message> reports = rounds.run(PAUSE, furthest.encode());
      furthest = new Positions();
      long balance = 0;
      for (Message report : reports) {
        balance += report.number(0);
        furthest.merge(report.message(1));
      }
      if (balance == 0) {
        return furthest;
      }
      LockSupport.parkNanos(CATCH_UP_NANOS);
    }
    return null;
  }

  /** The communicators whose members have no modules, or not the same ones. */
  private Set<String> disagreements(List<Message> choices) {
    Map<String, String> first = new HashMap<>();
    Set<String> unserved = new HashSet<>();
    for (int rank = 0; rank < choices.size(); rank++) {
      for (Message choice : choices.get(rank).messages()) {
        String modules = choice.text(1);
        String others = first.computeIfAbsent(choice.text(0), _ -> modules);
        if (modules.equals(others) && !modules.equals(UNPROVIDED)) {
          continue;
        }
        if (!mayLeaveGaps()) {
          throw new ControlException(
              "on one communicator, rank %d would use %s and another member %s"
                  .formatted(rank, modules, others));
        }
        unserved.add(choice.text(0));
      }
    }
    return unserved;
  }

  private void choose(Message gaps) {
    Map<String, BitSet> lacking = new HashMap<>();
    for (Message gap : gaps.messages()) {
      lacking.computeIfAbsent(gap.text(0), _ -> new BitSet()).set(gap.integer(1));
    }
    if (!lacking.isEmpty()) {
      onAllMembers =
          (component, comm) -> {
            BitSet without = lacking.get(Card.protocol(component));
            return without == null
                || IntStream.concat(comm.local().stream(), comm.remote().stream())
                    .noneMatch(without::get);
          };
    }
    // Ahead of the pause, unless they depend on a write that only a pause makes safe.
    if (!change.writes()) {
      ofThisJob(selector.communicators()).forEach(this::tableFor);
    }
    rehearse();
  }

  /** Code takes milliseconds to load and link at its first run, which the pause should not hold. */
  private void rehearse() {
    Positions sample = new Positions();
    for (Collectives comm : ofThisJob(selector.communicators())) {
      comm.selectIfPossible();
      sample.report(comm.comm(), new Position(1, Map.of(0L, 1L)), false);
    }
    sample.merge(sample.encode());
    sample.dropIncomplete();
    tables.values().stream().limit(1).forEach(CollSwap::modules);
  }

  private Message pause(Positions furthest) {
    CollSelector.Census census = selector.holdNew();
    held = ofThisJob(census.communicators());
    Positions own = new Positions();
    long balance = census.balance();
    for (Collectives comm : held) {
      Position position = comm.hold();
      Position ahead = furthest.of(comm.comm());
      if (ahead != null) {
        position = position.max(ahead);
        comm.catchUp(position);
      }
      // It may stay half made until a successor comes, and no call has begun on it.
      boolean unserved = comm.hasNeverBeenServed();
      balance -= unserved ? selector.shareOfBalance(comm.comm()) : 0;
      own.report(comm.comm(), position, unserved);
    }
    return Message.of(balance, own.encode());
  }

  private Message agree(Positions furthest) {
    agreed = furthest;
    change.write();
    List<Message> choices = new ArrayList<>();
    for (Collectives comm : held) {
      if (agreed.of(comm.comm()) != null) {
        Table table = tableFor(comm);
        choices.add(
            Message.of(Positions.keyOf(comm.comm()), table == null ? UNPROVIDED : modules(table)));
      }
    }
    return Message.ofAll(choices);
  }

  private @Nullable Table tableFor(Collectives comm) {
    Table table = tables.get(comm);
    if (table != null) {
      return table;
    }
    List<Instance<CollComponent>> among = new ArrayList<>(roster());
    BiPredicate<Identity, Communicator> shared = onAllMembers;
    among.removeIf(one -> shared != null && !shared.test(one.identity(), comm.comm()));
    try {
      table = selector.prepare(comm.comm(), among);
    } catch (MpiError unprovided) {
      if (mayLeaveGaps()) {
        return null;
      }
      boolean stop = change.order().verb() == Order.Verb.STOP;
      throw new ControlException(
          (stop ? change.component() + " is the last provider: " : "") + unprovided.detail());
    }
    tables.put(comm, table);
    change.requireSound(table.selection());
    return table;
  }

  /** One that has members in another job keeps its modules, since that job does not change. */
  private List<Collectives> ofThisJob(List<Collectives> all) {
    return all.stream().filter(comm -> !selector.spansJobs(comm.comm())).toList();
  }

  private boolean mayLeaveGaps() {
    return change.order().isForced() && absence != null;
  }

  private List<Instance<CollComponent>> roster() {
    return change.roster(selector.components());
  }

  private static String modules(Table table) {
    return table.selection().modules().stream()
        .map(module -> Card.protocol(module.instance().identity()))
        .toList()
        .toString();
  }
}
