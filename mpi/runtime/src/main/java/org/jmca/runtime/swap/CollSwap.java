package org.jmca.runtime.swap;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jmca.base.Framework;
import org.jmca.base.Identity;
import org.jmca.base.Instance;
import org.jmca.base.container.Change;
import org.jmca.runtime.coll.CollSelector;
import org.jmca.runtime.coll.Position;
import org.jmca.runtime.coll.Table;
import org.jmca.runtime.coll.TableSwitch;
import org.jmca.runtime.comm.Communicators;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.control.Handlers;
import org.jmca.runtime.control.Nothing;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.progress.MissingComponent;
import org.jmca.runtime.route.Card;
import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.CollComponent;
import org.jmca.support.thread.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * Holds new collectives until the members of each communicator know the furthest that any of them
 * has got, and changes modules at that point.
 *
 * <p>A member that has yet to make a communicator would choose new modules for calls that others
 * have made with the old. So the switch waits for a moment when no communicator is half made. That
 * member may itself be waiting on a communicator that has no modules, which therefore gets its new
 * ones first.
 */
public final class CollSwap implements JobSwap {
  /** The rule of the coll framework. */
  public record Rule(CollSelector selector) implements JobSwapRule {
    @Override
    public Framework<?> framework() {
      return CollComponent.FRAMEWORK;
    }

    @Override
    public JobSwap begin(JobChange change) {
      return new CollSwap(selector, change);
    }

    @Override
    public boolean swapsOnWrite() {
      return true;
    }

    /**
     * A member that is behind has to make the calls that others have begun with the old modules.
     */
    @Override
    public boolean drainsAfterStop() {
      return true;
    }
  }

  /** How a refusal ends that may not hold a little later. */
  static final String HALF_MADE = "some ranks have had a communicator that others have yet to make";

  /** The thread that gave the container's command may be the very one that will make it. */
  private static final Duration FORCED_PATIENCE = Duration.ofSeconds(2);

  /** The components that a rank will have. */
  private record Offered(Set<String> protocols) {}

  /** For each component that some ranks have, the ranks that do not. */
  private record Gaps(Map<String, Set<Integer>> ranksWithout) {}

  /** See {@link CollSelector.Census} for the balance. The vacant ones have no modules. */
  private record Held(long balance, boolean metFault, Positions positions, Positions vacant) {
    /**
     * A fault can leave a communicator half made for good, and takes a dead rank's share out of the
     * balance. From then on only a communicator that is in use, and that some member lacks, counts.
     */
    boolean isSettled() {
      return metFault ? positions.areComplete() : balance == 0;
    }
  }

  /** The modules that a rank would use, by the key of each communicator. */
  private record Choices(Map<String, String> modules) {}

  /** The keys of the communicators whose members have no modules, or not the same ones. */
  private record Unserved(Set<String> keys) {}

  private static final Topic<Nothing, Offered> OFFER = JobSwap.step("offer", Offered.class);
  private static final Topic<Gaps, Nothing> CHOOSE =
      new Topic<>("choose", Gaps.class, Nothing.class);
  private static final Topic<Positions, Held> HOLD =
      new Topic<>(PAUSE, Positions.class, Held.class);
  private static final Topic<Nothing, Nothing> RESUME = JobSwap.step("resume", Nothing.class);
  private static final Topic<Positions, Choices> AGREE =
      new Topic<>("agree", Positions.class, Choices.class);
  private static final Topic<Unserved, Nothing> VACATE =
      new Topic<>("vacate", Unserved.class, Nothing.class);
  private static final Topic<Positions, Choices> PROPOSE =
      new Topic<>("propose", Positions.class, Choices.class);

  static final String FILL_STEP = "fill";

  private static final Topic<Positions, Nothing> FILL =
      new Topic<>(FILL_STEP, Positions.class, Nothing.class);
  private static final String UNPROVIDED = "none";
  private static final int CATCH_UPS = 8;
  private static final long CATCH_UP_NANOS = 500_000;
  private static final long RETRY_NANOS = 50_000_000;

  private final Change change;
  private final CollSelector selector;
  private final Duration limit;
  private final @Nullable MissingComponent missing;
  private final Map<TableSwitch, Table> tables = new HashMap<>();
  private final Set<String> unserved = new HashSet<>();
  private List<TableSwitch> held = List.of();
  private Positions agreed = new Positions();
  private @Nullable BiPredicate<Identity, Communicator> onAllMembers;

  private CollSwap(CollSelector selector, JobChange job) {
    this.selector = selector;
    this.change = job.local();
    this.limit = job.limit();
    this.missing = job.missing();
  }

  @Override
  public void lead(Rounds rounds) {
    rounds.run(CHOOSE, lacking(rounds.run(OFFER)));
    Deadline deadline = Deadline.after(change.isForced() ? FORCED_PATIENCE : limit);
    Held all = hold(rounds);
    while (!all.isSettled()) {
      fillVacancies(rounds, all.vacant());
      rounds.run(RESUME);
      if (deadline.hasPassed()) {
        throw new ControlException("for " + deadline + ", " + HALF_MADE);
      }
      LockSupport.parkNanos(RETRY_NANOS);
      all = hold(rounds);
    }
    Positions furthest = all.positions();
    furthest.dropIncomplete();
    Set<String> keys = disagreements(rounds.run(AGREE, furthest), mayLeaveGaps());
    if (!keys.isEmpty()) {
      rounds.run(VACATE, new Unserved(keys));
    }
  }

  @Override
  public Handlers steps() {
    return new Handlers()
        .on(OFFER, _ -> offer())
        .run(CHOOSE, this::choose)
        .on(HOLD, this::pause)
        .on(PROPOSE, this::choices)
        .run(FILL, this::fill)
        .run(RESUME, _ -> selector.admitNew().forEach(TableSwitch::release))
        .on(AGREE, this::agree)
        .run(VACATE, all -> unserved.addAll(all.keys()));
  }

  @Override
  public void commit() {
    boolean vacantWorld =
        held.stream()
            .anyMatch(comm -> comm.comm().id() == Communicators.WORLD_ID && isUnserved(comm));
    selector.chooseBy(onAllMembers, missing, vacantWorld);
    for (TableSwitch comm : held) {
      Position position = agreed.of(comm.comm());
      if (position != null
          && (isUnserved(comm)
              || (selector.waitsWithWorld(comm.comm()) && comm.hasNeverBeenServed()))) {
        comm.vacateAt(position, requireNonNull(missing));
      } else if (position != null) {
        comm.switchAt(position, requireNonNull(tables.remove(comm)));
      }
    }
  }

  @Override
  public void committed() {
    selector.admitNew().forEach(TableSwitch::release);
  }

  @Override
  public void abort() {
    selector.admitNew().forEach(TableSwitch::release);
  }

  @Override
  public void finish() {
    tables.values().forEach(Table::close);
    selector.closeDrained();
  }

  private Offered offer() {
    return new Offered(
        roster().stream().map(one -> Card.protocol(one.identity())).collect(Collectors.toSet()));
  }

  private static Gaps lacking(Map<Integer, Offered> offers) {
    Set<String> all = new HashSet<>();
    offers.values().forEach(offer -> all.addAll(offer.protocols()));
    Map<String, Set<Integer>> gaps = new HashMap<>();
    for (Map.Entry<Integer, Offered> offer : offers.entrySet()) {
      for (String protocol : all) {
        if (!offer.getValue().protocols().contains(protocol)) {
          gaps.computeIfAbsent(protocol, _ -> new HashSet<>()).add(offer.getKey());
        }
      }
    }
    return new Gaps(gaps);
  }

  /** It is not settled if some communicator is half made after those behind have had time. */
  private static Held hold(Rounds rounds) {
    Positions furthest = new Positions();
    for (int attempt = 1; ; attempt++) {
      Collection<Held> reports = rounds.run(HOLD, furthest).values();
      furthest = new Positions();
      Positions vacant = new Positions();
      long balance = 0;
      for (Held report : reports) {
        balance += report.balance();
        furthest.merge(report.positions());
        vacant.merge(report.vacant());
      }
      Held all = new Held(balance, reports.stream().anyMatch(Held::metFault), furthest, vacant);
      if (all.isSettled() || attempt == CATCH_UPS) {
        return all;
      }
      LockSupport.parkNanos(CATCH_UP_NANOS);
    }
  }

  /** Such a communicator keeps its new modules even if the change is then refused. */
  private void fillVacancies(Rounds rounds, Positions vacant) {
    vacant.dropIncomplete();
    if (!vacant.entries().isEmpty() && !change.writes()) {
      vacant.entries().keySet().removeAll(disagreements(rounds.run(PROPOSE, vacant), true));
      rounds.deliver(FILL, vacant);
    }
  }

  private boolean isUnserved(TableSwitch comm) {
    return unserved.contains(Positions.keyOf(comm.comm()));
  }

  private void fill(Positions served) {
    for (TableSwitch comm : held) {
      Position position = served.of(comm.comm());
      if (position != null && comm.isVacant()) {
        comm.switchAt(position, requireNonNull(tables.remove(comm)));
      }
    }
  }

  private static Set<String> disagreements(Map<Integer, Choices> choices, boolean tolerated) {
    Map<String, String> first = new HashMap<>();
    Set<String> unserved = new HashSet<>();
    for (Map.Entry<Integer, Choices> ofRank : choices.entrySet()) {
      for (Map.Entry<String, String> choice : ofRank.getValue().modules().entrySet()) {
        String modules = choice.getValue();
        String others = first.computeIfAbsent(choice.getKey(), _ -> modules);
        if (modules.equals(others) && !modules.equals(UNPROVIDED)) {
          continue;
        }
        if (!tolerated) {
          throw new ControlException(
              "on one communicator, rank %d would use %s and another member %s"
                  .formatted(ofRank.getKey(), modules, others));
        }
        unserved.add(choice.getKey());
      }
    }
    return unserved;
  }

  private void choose(Gaps gaps) {
    Map<String, Set<Integer>> lacking = gaps.ranksWithout();
    if (!lacking.isEmpty()) {
      onAllMembers =
          (component, comm) -> {
            Set<Integer> without = lacking.get(Card.protocol(component));
            return without == null
                || IntStream.concat(comm.local().stream(), comm.remote().stream())
                    .noneMatch(without::contains);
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
    for (TableSwitch comm : ofThisJob(selector.communicators())) {
      comm.selectIfPossible();
      sample.report(comm.comm(), new Position(1, Map.of(0L, 1L)), false);
    }
    sample.merge(new Positions(Map.copyOf(sample.entries())));
    sample.dropIncomplete();
    tables.values().stream().limit(1).forEach(CollSwap::modules);
  }

  private Held pause(Positions furthest) {
    CollSelector.Census census = selector.holdNew();
    held = ofThisJob(census.communicators());
    Positions own = new Positions();
    Positions vacant = new Positions();
    long balance = census.balance();
    for (TableSwitch comm : held) {
      Position position = comm.hold();
      Position ahead = furthest.of(comm.comm());
      if (ahead != null) {
        position = position.max(ahead);
        comm.catchUp(position);
      }
      // It may stay half made until a successor comes, and no call has begun on it.
      boolean unused = comm.hasNeverBeenServed();
      balance -= unused ? selector.shareOfBalance(comm.comm()) : 0;
      own.report(comm.comm(), position, unused || selector.isTroubled(comm.comm()));
      if (comm.isVacant()) {
        vacant.report(comm.comm(), position, false);
      }
    }
    return new Held(balance, selector.hasMetFault(), own, vacant);
  }

  private Choices agree(Positions furthest) {
    agreed = furthest;
    change.write();
    return choices(furthest);
  }

  private Choices choices(Positions among) {
    Map<String, String> choices = new HashMap<>();
    for (TableSwitch comm : held) {
      if (among.of(comm.comm()) != null) {
        Table table = tableFor(comm);
        choices.put(Positions.keyOf(comm.comm()), table == null ? UNPROVIDED : modules(table));
      }
    }
    return new Choices(choices);
  }

  private @Nullable Table tableFor(TableSwitch comm) {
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
      boolean stop = change.isStop();
      throw new ControlException(
          (stop ? change.component() + " is the last provider: " : "") + unprovided.detail());
    }
    tables.put(comm, table);
    change.requireSound(table.selection());
    requireSameAgreement(comm, table);
    return table;
  }

  /** Agreements are not held, so members may begin one on either side of the switch. */
  private void requireSameAgreement(TableSwitch comm, Table next) {
    Identity successor = next.agreeing();
    for (Table table : comm.tables()) {
      Identity present = table.agreeing();
      boolean changes =
          present != null
              && (successor == null
                  ? selector.survivesFailures()
                  : !Card.protocol(present).equals(Card.protocol(successor)));
      if (changes && !change.isForced()) {
        throw new ControlException(
            "agree and shrink must stay with " + Card.protocol(requireNonNull(present)));
      }
    }
  }

  /** One that has members in another job keeps its modules, since that job does not change. */
  private List<TableSwitch> ofThisJob(List<TableSwitch> all) {
    return all.stream().filter(comm -> !selector.spansJobs(comm.comm())).toList();
  }

  private boolean mayLeaveGaps() {
    return change.isForced() && missing != null;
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
