package org.jmca.pml.check;

import java.util.Map;
import java.util.TreeMap;

/** Lines of a report. Equal ones are counted, so that a leak in a loop takes one line. */
final class Tally {
  private static final int MOST_LINES = 20;

  private final Map<String, Integer> counts = new TreeMap<>();

  void add(String line) {
    counts.merge(line, 1, Integer::sum);
  }

  /** Each line indented, after a line break. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    counts.entrySet().stream()
        .limit(MOST_LINES)
        .forEach(
            line -> {
              text.append("\n  ").append(line.getKey());
              text.append(line.getValue() > 1 ? " (" + line.getValue() + " times)" : "");
            });
    if (counts.size() > MOST_LINES) {
      text.append("\n  and ").append(counts.size() - MOST_LINES).append(" more");
    }
    return text.toString();
  }
}
