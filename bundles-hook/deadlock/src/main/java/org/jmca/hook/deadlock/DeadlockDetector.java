package org.jmca.hook.deadlock;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jmca.spi.hook.Dependencies;
import org.jmca.spi.hook.Load;
import org.jmca.spi.hook.RankSnapshot;
import org.jspecify.annotations.Nullable;

/**
 * The first living rank's part: it hears on whom the ranks depend, and decides whether they are
 * deadlocked.
 */
final class DeadlockDetector {
  // The rounds to sit out when ranks look stuck and are not, and when the user has been warned.
  private static final int REST = 2;
  private static final int REST_AFTER_WARNING = 30;

  private final int size;
  private final IntPredicate isLost;
  private final Function<List<Integer>, NavigableMap<Integer, RankSnapshot>> snapshots;
  private final Consumer<String> end;
  private final Consumer<String> warn;
  private final Map<Integer, Dependencies> dependenciesByRank = new ConcurrentHashMap<>();
  private final AtomicBoolean news = new AtomicBoolean();
  private Map<Integer, RankSnapshot> before = Map.of();
  private boolean delayed;
  private boolean warned;
  private int rest;

  DeadlockDetector(
      int size,
      IntPredicate isLost,
      Function<List<Integer>, NavigableMap<Integer, RankSnapshot>> snapshots,
      Consumer<String> end,
      Consumer<String> warn) {
    this.size = size;
    this.isLost = isLost;
    this.snapshots = snapshots;
    this.end = end;
    this.warn = warn;
  }

  /** From any thread. */
  void hear(int rank, Dependencies dependencies) {
    dependenciesByRank.put(rank, dependencies);
    news.set(true);
  }

  /** At least a second after the last round. Returns whether another must follow. */
  boolean round() {
    if (news.getAndSet(false)) {
      rest = Math.min(rest, REST);
    }
    if (rest > 0) {
      rest--;
      return true;
    }
    dependenciesByRank.keySet().removeIf(isLost::test);
    Set<Integer> suspects = WaitForGraph.stuckAmong(dependenciesByRank);
    Map<Integer, RankSnapshot> first = before;
    before = Map.of();
    if (suspects.isEmpty()) {
      return false;
    }
    NavigableMap<Integer, RankSnapshot> second = snapshots.apply(List.copyOf(suspects));
    // Ranks that got stuck a moment after the others belong in the report. That delays it once.
    boolean grew = !first.isEmpty() && !first.keySet().containsAll(second.keySet());
    delayed = grew && !delayed;
    if (first.isEmpty() || delayed) {
      before = second;
      return true;
    }
    return judge(first, second);
  }

  private boolean judge(Map<Integer, RankSnapshot> first, Map<Integer, RankSnapshot> second) {
    NavigableMap<Integer, RankSnapshot> possibly = deadlocked(first, second);
    Map<Integer, RankSnapshot> beyondDoubt = new HashMap<>(possibly);
    beyondDoubt.values().removeIf(snapshot -> !snapshot.doubt().isEmpty());
    // Threads are looked at one by one, so a single look can miss a task that passes between two.
    boolean doubtHasGone =
        beyondDoubt.keySet().removeIf(rank -> !requireNonNull(first.get(rank)).doubt().isEmpty());
    NavigableMap<Integer, RankSnapshot> certainly = deadlocked(first, beyondDoubt);
    if (!certainly.isEmpty()) {
      end.accept(new DeadlockReport(certainly, size).asFailure());
      return false;
    }
    if (doubtHasGone) {
      before = second;
      return true;
    }
    if (!possibly.isEmpty() && !warned) {
      warned = true;
      warn.accept(new DeadlockReport(possibly, size).asWarning());
    }
    rest = possibly.isEmpty() ? REST : REST_AFTER_WARNING;
    return true;
  }

  /** The ranks that stood still between two snapshots, and that only each other could release. */
  private static NavigableMap<Integer, RankSnapshot> deadlocked(
      Map<Integer, RankSnapshot> first, Map<Integer, RankSnapshot> second) {
    NavigableMap<Integer, RankSnapshot> stuck = new TreeMap<>(second);
    stuck.entrySet().removeIf(now -> !stoodStill(first.get(now.getKey()), now.getValue()));
    while (true) {
      Map<Integer, Dependencies> dependenciesByRank = new HashMap<>();
      stuck.forEach((rank, snapshot) -> dependenciesByRank.put(rank, snapshot.dependencies()));
      stuck.keySet().retainAll(WaitForGraph.stuckAmong(dependenciesByRank));
      List<Integer> stirring =
          stuck.keySet().stream().filter(rank -> !isQuiet(rank, first, stuck)).toList();
      if (stirring.isEmpty()) {
        return stuck;
      }
      stirring.forEach(stuck::remove);
    }
  }

  private static boolean stoodStill(@Nullable RankSnapshot then, RankSnapshot now) {
    return then != null
        && !now.blockedIn().isEmpty()
        && now.blockedIn().equals(then.blockedIn())
        && now.dependencies().equals(then.dependencies());
  }

  /** Whether nothing has passed between it and the others, and nothing is on its way. */
  private static boolean isQuiet(
      int rank, Map<Integer, RankSnapshot> first, Map<Integer, RankSnapshot> stuck) {
    Load then = requireNonNull(first.get(rank)).load();
    Load now = requireNonNull(stuck.get(rank)).load();
    return stuck.entrySet().stream()
        .allMatch(
            peer -> {
              Load.Flow ours = now.with(peer.getKey());
              Load.Flow theirs = peer.getValue().load().with(rank);
              return ours.equals(then.with(peer.getKey()))
                  && ours.sent() == theirs.received()
                  && ours.received() == theirs.sent();
            });
  }
}
