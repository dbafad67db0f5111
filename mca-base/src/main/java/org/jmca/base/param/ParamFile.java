package org.jmca.base.param;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jmca.base.FatalException;
import org.jmca.base.TextFile;

/**
 * A parameter file or a tune file: lines of {@code name = value}, or of any number of {@code --mca
 * name value} and {@code -x VAR[=value]}. Comments may end any line, and quotes are taken off.
 */
public final class ParamFile {
  private static final int MAX_MEBIBYTES = 1;
  private static final int LONGEST_EXCERPT = 60;
  private static final String OPENING_QUOTES = "\"'\u201c\u2018";
  private static final String CLOSING_QUOTES = "\"'\u201d\u2019";

  private final Path path;
  private final List<Assignment> assignments = new ArrayList<>();
  private final Map<String, Optional<String>> exports = new LinkedHashMap<>();
  private int lineNumber;
  private int blockCommentStart;

  private ParamFile(Path path) {
    this.path = path;
  }

  /** Reads the file, or throws a {@link FatalException} that names it and the line. */
  public static ParamFile read(Path path) {

    ParamFile file = new ParamFile(path);
    file.parse(TextFile.lines(path, "parameter file", MAX_MEBIBYTES));
    return file;
  }

  /** The assignments, strongest first: a later line beats an earlier one. */
  public List<Assignment> assignments() {
    return assignments.reversed();
  }

  /** The {@code -x} options, with the value where one was given. */
  public Map<String, Optional<String>> exports() {
    return exports;
  }

  /** Whether this could be a parameter's name. */
  public static boolean isName(String word) {
    for (int i = 0; i < word.length(); i++) {
      char c = word.charAt(i);
      if (c > 'z' || !(Character.isLetterOrDigit(c) || "_-.".indexOf(c) >= 0)) {
        return false;
      }
    }
    return !word.isEmpty() && word.charAt(0) != '-';
  }

  private void parse(List<String> lines) {
    for (String raw : lines) {
      lineNumber++;
      String line = withoutComments(raw.replace('\u00a0', ' ')).strip();
      if (line.indexOf('\ufffd') >= 0) {
        throw error("this line is not UTF-8 text; save the file as UTF-8");
      }
      if (line.startsWith("-")) {
        parseOptions(line);
      } else if (!line.isEmpty()) {
        int equals = line.indexOf('=');
        if (equals < 0) {
          throw error("expected 'name = value', found " + excerpt(line));
        }
        assign(line.substring(0, equals).strip(), line.substring(equals + 1).strip());
      }
    }
    if (blockCommentStart > 0) {
      lineNumber = blockCommentStart;
      throw error("this /* comment never ends");
    }
  }

  private void parseOptions(String line) {
    List<String> words = words(line);
    int at = 0;
    while (at < words.size()) {
      String option = words.get(at++);
      int left = words.size() - at;
      if ((option.equalsIgnoreCase("--mca") || option.equalsIgnoreCase("-mca")) && left >= 2) {
        assign(words.get(at), words.get(at + 1));
        at += 2;
      } else if ((option.equals("-x") || option.equals("--x")) && left >= 1) {
        export(unquote(words.get(at++)));
      } else if (!option.equals("\\") || left > 0) {
        throw error("expected '--mca name value' or '-x VAR[=value]', found " + excerpt(option));
      }
    }
  }

  private void assign(String quotedName, String value) {
    String name = unquote(quotedName);
    if (!isName(name)) {
      throw error(excerpt(name) + " is not a parameter's name");
    }
    String source = "file (" + path + ":" + lineNumber + ")";
    assignments.add(new Assignment(name, unquote(value), source, Assignment.Kind.FILE));
  }

  private void export(String word) {
    int equals = word.indexOf('=');
    String name = equals < 0 ? word : word.substring(0, equals);
    if (!isName(name)) {
      throw error(excerpt(name) + " is not an environment variable's name");
    }
    exports.put(name, equals < 0 ? Optional.empty() : Optional.of(word.substring(equals + 1)));
  }

  /** A comment begins at the start of a word, so a path or a URL may hold its characters. */
  private String withoutComments(String line) {
    StringBuilder kept = new StringBuilder();
    int at = 0;
    while (at < line.length()) {
      boolean wordStart = kept.isEmpty() || Character.isWhitespace(kept.charAt(kept.length() - 1));
      if (blockCommentStart > 0) {
        int end = line.indexOf("*/", at);
        if (end < 0) {
          break;
        }
        blockCommentStart = 0;
        at = end + 2;
      } else if (wordStart && (line.startsWith("#", at) || line.startsWith("//", at))) {
        break;
      } else if (wordStart && line.startsWith("/*", at)) {
        blockCommentStart = lineNumber;
        at += 2;
      } else {
        int end = pieceEnd(line, at);
        kept.append(line, at, end);
        at = end;
      }
    }
    return kept.toString();
  }

  private List<String> words(String line) {
    List<String> words = new ArrayList<>();
    int at = 0;
    while (at < line.length()) {
      int start = at;
      while (at < line.length() && !Character.isWhitespace(line.charAt(at))) {
        at = pieceEnd(line, at);
      }
      if (at > start) {
        words.add(line.substring(start, at));
      }
      at++;
    }
    return words;
  }

  private String unquote(String text) {
    StringBuilder plain = new StringBuilder();
    int at = 0;
    while (at < text.length()) {
      int end = pieceEnd(text, at);
      int quote = end - at > 1 ? 1 : 0;
      plain.append(text, at + quote, end - quote);
      at = end;
    }
    return plain.toString();
  }

  /** The end of the quoted text that starts here, or else of this one character. */
  private int pieceEnd(String text, int at) {
    int quote = OPENING_QUOTES.indexOf(text.charAt(at));
    if (quote < 0 || (at > 0 && Character.isLetterOrDigit(text.charAt(at - 1)))) {
      return at + 1; // the second case is an apostrophe
    }
    int end = text.indexOf(CLOSING_QUOTES.charAt(quote), at + 1);
    if (end < 0) {
      throw error("the quote in " + excerpt(text.substring(at)) + " is never closed");
    }
    return end + 1;
  }

  private static String excerpt(String text) {
    return "'"
        + (text.length() > LONGEST_EXCERPT ? text.substring(0, LONGEST_EXCERPT) + "..." : text)
        + "'";
  }

  private FatalException error(String what) {
    return new FatalException(path + ":" + lineNumber + ": " + what);
  }
}
