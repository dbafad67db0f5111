package org.jmca.hook.deadlock;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jmca.spi.hook.Dependencies;
import org.jmca.spi.hook.Need;

/** Finds the ranks that nobody can release. A rank whose dependencies are not given can move. */
final class WaitForGraph {
  private WaitForGraph() {}

  /** Empty unless one of them has yet to reach Finalize. */
  static NavigableSet<Integer> stuckAmong(Map<Integer, Dependencies> dependenciesByRank) {
    Map<Integer, Dependencies> stuck = new HashMap<>(dependenciesByRank);
    boolean shrank = true;
    while (shrank) {
      shrank = stuck.values().removeIf(dependencies -> canMove(dependencies, stuck));
    }
    boolean harmless = stuck.values().stream().allMatch(Dependencies::finalizing);
    return harmless ? new TreeSet<>() : new TreeSet<>(stuck.keySet());
  }

  private static boolean canMove(Dependencies dependencies, Map<Integer, Dependencies> stuck) {
    if (!stuck.keySet().containsAll(dependencies.background())) {
      return true;
    }
    return !dependencies.finalizing()
        && (dependencies.needs().isEmpty()
            || dependencies.needs().stream().anyMatch(need -> canBeMet(need, stuck)));
  }

  private static boolean canBeMet(Need need, Map<Integer, Dependencies> stuck) {
    Set<Integer> ranks = stuck.keySet();
    return need.choices().stream().noneMatch(ranks::containsAll)
        && (need.lock().isEmpty()
            || stuck.values().stream().noneMatch(other -> other.locks().contains(need.lock())));
  }
}
