package org.jmca.base.param;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Finds the name that a mistyped one was probably meant to be. */
public final class NearestName {
  private static final int LONGEST_COMPARED = 128;

  private NearestName() {}

  /** The end of a message, which suggests the nearest name if there is any. */
  public static String hint(String typed, Collection<String> known) {
    String nearest = of(typed, known);
    return nearest == null ? "" : "; the nearest name is " + nearest;
  }

  static @Nullable String of(String typed, Collection<String> known) {
    String word = typed.substring(0, Math.min(typed.length(), LONGEST_COMPARED));
    String nearest = null;
    int shortest = Integer.MAX_VALUE;
    for (String name : known) {
      int distance = distance(word, name);
      if (nearest == null
          || distance < shortest
          || (distance == shortest && name.compareTo(nearest) < 0)) {
        nearest = name;
        shortest = distance;
      }
    }
    return nearest;
  }

  /**
   * The fewest insertions, deletions, replacements and swaps of neighbours from one to the other.
   */
  static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
