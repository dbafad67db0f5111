package org.jmca.support.launch;

import java.util.ArrayList;
import java.util.List;

/** Turns words into a line for a POSIX shell. */
public final class ShellWords {
  private static final String SAFE_PUNCTUATION = "-_./:,=+@";

  private ShellWords() {}

  /** A line from which a shell gets exactly these words. */
  public static String join(List<String> words) {
    List<String> quoted = new ArrayList<>();
    for (String word : words) {
      quoted.add(isPlain(word) ? word : "'" + word.replace("'", "'\\''") + "'");
    }
    return String.join(" ", quoted);
  }

  private static boolean isPlain(String word) {
    for (int i = 0; i < word.length(); i++) {
      char c = word.charAt(i);
      if (c > 127 || !(Character.isLetterOrDigit(c) || SAFE_PUNCTUATION.indexOf(c) >= 0)) {
        return false;
      }
    }
    return !word.isEmpty();
  }
}
