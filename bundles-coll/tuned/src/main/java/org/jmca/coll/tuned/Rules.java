package org.jmca.coll.tuned;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * What a rules file says.
 *
 * @param blocks for each function, the rules that apply from each size of communicator on
 */
record Rules(Map<TunedFunction, NavigableMap<Long, List<Rule>>> blocks) {
  static final Rules NONE = new Rules(Map.of());

  /** What to use from a size of message on. */
  record Rule(long bytes, Choice choice) {}

  /** A communicator that is smaller than all gets the first block, as in Open MPI 5. */
  Map<TunedFunction, List<Rule>> forSize(int size) {
    Map<TunedFunction, List<Rule>> chosen = new EnumMap<>(TunedFunction.class);
    for (var function : blocks.entrySet()) {
      var fitting = function.getValue().floorEntry((long) size);
      var block = fitting == null ? function.getValue().firstEntry() : fitting;
      if (block != null) {
        chosen.put(function.getKey(), block.getValue());
      }
    }
    return chosen;
  }

  /** The last of some ascending rules that is not above the size. */
  static @Nullable Choice choose(@Nullable List<Rule> rules, long bytes) {
    Choice choice = null;
    for (int i = 0; rules != null && i < rules.size() && rules.get(i).bytes() <= bytes; i++) {
      choice = rules.get(i).choice();
    }
    return choice;
  }
}
