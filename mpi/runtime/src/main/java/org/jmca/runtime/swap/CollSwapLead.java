package org.jmca.runtime.swap;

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
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jmca.base.container.Change;
import org.jmca.runtime.control.ControlException;
import org.jmca.runtime.swap.CollSteps.Choices;
import org.jmca.runtime.swap.CollSteps.Gaps;
import org.jmca.runtime.swap.CollSteps.Held;
import org.jmca.runtime.swap.CollSteps.Offered;
import org.jmca.runtime.swap.CollSteps.Unserved;
import org.jmca.runtime.swap.JobSwap.Rounds;
import org.jmca.support.thread.Deadline;

/** The coordinator's side of a {@link CollSwap}. */
final class CollSwapLead {
  /** How a refusal ends that may not hold a little later. */
  static final String HALF_MADE = "some ranks have had a communicator that others have yet to make";

  /** The thread that gave the container's command may be the very one that will make it. */
  private static final Duration FORCED_PATIENCE = Duration.ofSeconds(2);

  private static final int CATCH_UPS = 8;
  private static final long CATCH_UP_NANOS = 500_000;
  private static final long RETRY_NANOS = 50_000_000;

  private final Change change;
  private final Duration limit;
  private final boolean mayLeaveGaps;

  CollSwapLead(Change change, Duration limit, boolean mayLeaveGaps) {
    this.change = change;
    this.limit = limit;
    this.mayLeaveGaps = mayLeaveGaps;
  }

  void lead(Rounds rounds) {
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
    Set<String> keys = disagreements(rounds.run(AGREE, furthest), mayLeaveGaps);
    if (!keys.isEmpty()) {
      rounds.run(VACATE, new Unserved(keys));
    }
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
}
