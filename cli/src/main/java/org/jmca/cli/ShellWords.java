package org.jmca.cli;

import java.util.ArrayList;
import java.util.List;

/** Turns words into a line for a POSIX shell, and a line of a file into words. */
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

  /**
   * Splits at blanks, but not inside quotes. A {@code #} that starts a word ends the line.
   *
   * @param where the file and line, for the message about a quote that is left open
   */
  public static List<String> split(String line, String where) {
    List<String> words = new ArrayList<>();
    int at = 0;
    while (true) {
      while (at < line.length() && isBlank(line.charAt(at))) {
        at++;
      }
      if (at == line.length() || line.charAt(at) == '#') {
        return words;
      }
      StringBuilder word = new StringBuilder();
      for (; at < line.length() && !isBlank(line.charAt(at)); at++) {
        char c = line.charAt(at);
        if (c == '"' || c == '\'') {
          int close = line.indexOf(c, at + 1);
          if (close < 0) {
            throw new CommandFailure(where + ": a quote (" + c + ") is not closed");
          }
          word.append(line, at + 1, close);
          at = close;
        } else {
          word.append(c);
        }
      }
      words.add(word.toString());
    }
  }

  private static boolean isBlank(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c);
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
