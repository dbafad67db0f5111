package org.jmca.runtime.inspect;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** Finds the ranks that nobody can release. A rank whose stance is not given can move. */
final class Knot {
  private Knot() {}

  /** Empty unless one of them has yet to reach Finalize. */
  static NavigableSet<Integer> among(Map<Integer, Stance> stances) {
    Map<Integer, Stance> stuck = new HashMap<>(stances);
    boolean shrank = true;
    while (shrank) {
      shrank = stuck.values().removeIf(stance -> canMove(stance, stuck));
    }
    boolean harmless = stuck.values().stream().allMatch(Stance::finalizing);
    return harmless ? new TreeSet<>() : new TreeSet<>(stuck.keySet());
  }

  private static boolean canMove(Stance stance, Map<Integer, Stance> stuck) {
    if (!stuck.keySet().containsAll(stance.background())) {
      return true;
    }
    return !stance.finalizing()
        && (stance.needs().isEmpty()
            || stance.needs().stream().anyMatch(need -> canBeMet(need, stuck)));
  }

  private static boolean canBeMet(Need need, Map<Integer, Stance> stuck) {
    Set<Integer> ranks = stuck.keySet();
    return need.choices().stream().noneMatch(ranks::containsAll)
        && (need.lock().isEmpty()
            || stuck.values().stream().noneMatch(other -> other.locks().contains(need.lock())));
  }
}
