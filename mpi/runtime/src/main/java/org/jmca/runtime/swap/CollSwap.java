package org.jmca.runtime.swap;

import static java.util.Objects.requireNonNull;
import static org.jmca.runtime.swap.CollSteps.AGREE;
import static org.jmca.runtime.swap.CollSteps.CHOOSE;
import static org.jmca.runtime.swap.CollSteps.FILL;
import static org.jmca.runtime.swap.CollSteps.HOLD;
import static org.jmca.runtime.swap.CollSteps.OFFER;
import static org.jmca.runtime.swap.CollSteps.PROPOSE;
import static org.jmca.runtime.swap.CollSteps.RESUME;
import static org.jmca.runtime.swap.CollSteps.UNPROVIDED;
import static org.jmca.runtime.swap.CollSteps.VACATE;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
import org.jmca.runtime.progress.MissingComponent;
import org.jmca.runtime.route.Card;
import org.jmca.runtime.swap.CollSteps.Choices;
import org.jmca.runtime.swap.CollSteps.Gaps;
import org.jmca.runtime.swap.CollSteps.Held;
import org.jmca.runtime.swap.CollSteps.Offered;
import org.jmca.spi.Communicator;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.CollComponent;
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
    new CollSwapLead(change, limit, mayLeaveGaps()).lead(rounds);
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
