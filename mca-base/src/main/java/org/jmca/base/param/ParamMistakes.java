package org.jmca.base.param;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jmca.base.param.Assignment.Kind;

/** Finds the assignments that do not do what their author meant. */
public final class ParamMistakes {
  private static final int MOST_UNKNOWN_NAMES = 20;
  private static final int SHORTEST_TELLING_WORD = 4;

  private ParamMistakes() {}

  /** One message for each mistake. Names under the prefixes cannot be judged, so they are not. */
  public static List<String> find(ParamStore store, List<String> unjudgedPrefixes) {
    Assignments assignments = store.assignments();
    boolean warnOfOverrides = !assignments.valueOf(BaseParams.SUPPRESS_OVERRIDE_WARNING);
    Set<String> known = store.knownNames();
    Set<String> judged = new HashSet<>();
    List<String> messages = new ArrayList<>();
    int unknown = 0;
    for (Path missing : assignments.missingFiles()) {
      messages.add("mca_base_param_files names " + missing + ", which does not exist");
    }
    for (Assignment set : assignments.all()) {
      String name = known.contains(set.name()) ? set.name() : Assignments.plainName(set.name());
      Slot<?> slot = store.slot(name);
      if (slot != null) {
        if (warnOfOverrides && slot.isLocked() && set.kind() != Kind.LOCKED) {
          messages.add(
              "%s, from %s, is ignored: the override %s sets it"
                  .formatted(set.name(), set.source(), slot.source()));
        }
      } else if (!known.contains(name)
          && !isUnder(name, unjudgedPrefixes)
          && isMeantForUs(set.kind(), name, known)
          && !OpenMpiNames.hasParameter(name)
          && judged.add(name)
          && ++unknown <= MOST_UNKNOWN_NAMES) {
        messages.add(
            "unknown parameter "
                + set.name()
                + ", from "
                + set.source()
                + NearestName.hint(name, known));
      }
    }
    if (unknown > MOST_UNKNOWN_NAMES) {
      messages.add((unknown - MOST_UNKNOWN_NAMES) + " more parameters are unknown");
    }
    return messages;
  }

  private static boolean isUnder(String name, List<String> prefixes) {
    String closed = name + "_";
    for (String prefix : prefixes) {
      if (closed.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isMeantForUs(Kind kind, String name, Set<String> known) {
    return switch (kind) {
      case LOCKED, OURS, FILE -> true;
      case PROPERTY -> name.contains("_") || isSlipFor(name, known);
      case NATIVE -> name.contains("_") && isSlipFor(name, known);
    };
  }

  private static boolean isSlipFor(String name, Set<String> known) {
    String[] words = name.split("_", -1);
    for (String other : known) {
      if (Math.abs(other.length() - name.length()) <= 1 && isSlip(words, other.split("_", -1))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether one word has one slip of a finger. Real names differ that little too, but in a short
   * word (btl and mtl, v4 and v6) or in an inner word's ending (gather and gatherv).
   */
  private static boolean isSlip(String[] typed, String[] known) {
    int slips = 0;
    for (int i = 0; i < typed.length && typed.length == known.length; i++) {
      if (!typed[i].equals(known[i])) {
        int stem = Math.max(typed[i].length(), known[i].length()) - 1;
        boolean innerEnding = i < typed.length - 1 && typed[i].regionMatches(0, known[i], 0, stem);
        if (known[i].length() < SHORTEST_TELLING_WORD || innerEnding) {
          return false;
        }
        slips += NearestName.distance(typed[i], known[i]);
      }
    }
    return slips == 1;
  }
}
