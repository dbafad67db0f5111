package org.jmca.cli.command;

import java.util.ArrayList;
import java.util.List;

/** Turns a line of a file into words. */
public final class LineWords {
  private LineWords() {}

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
}
