package org.jmca.cli.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The words within an option of Open MPI 5, which may be in any case and cut short. */
final class Directives {
  private Directives() {}

  /** In lower case, and with its name in full if just one of the blank-separated names fits. */
  static String complete(String typed, String names) {
    String word = typed.toLowerCase(Locale.ROOT);
    String start = word.split("=", 2)[0];
    List<String> fitting = new ArrayList<>();
    for (String name : names.split(" ", -1)) {
      if (name.equals(start)) {
        return word;
      } else if (name.startsWith(start) && !start.isEmpty()) {
        fitting.add(name);
      }
    }
    return fitting.size() == 1 ? fitting.getFirst() + word.substring(start.length()) : word;
  }
}
