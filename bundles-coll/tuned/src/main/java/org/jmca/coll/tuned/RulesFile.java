package org.jmca.coll.tuned;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jmca.base.FatalException;
import org.jmca.base.TextFile;
import org.jspecify.annotations.Nullable;

/** Reads Open MPI's classic rules file. */
final class RulesFile {
  private static final int MAX_MEBIBYTES = 4;
  private static final int HIGHEST_ID = 21;
  private static final Pattern WORD = Pattern.compile("[^\\s\\h]+");

  private record Word(String text, int line) {}

  private final String name;
  private final Queue<Word> words = new ArrayDeque<>();
  private boolean version2;
  private int line = 1;

  private RulesFile(String name) {
    this.name = name;
  }

  /**
   * No rules for an empty name.
   *
   * @throws FatalException naming the file, and the line if the fault is in its text
   */
  static Rules read(String name) {
    if (name.isEmpty()) {
      return Rules.NONE;
    }
    try {
      return parse(name, TextFile.lines(Path.of(name), "rules file", MAX_MEBIBYTES));
    } catch (InvalidPathException failure) {
      throw new FatalException("cannot read the rules file " + name + ": " + failure);
    }
  }

  private static Rules parse(String name, List<String> lines) {
    RulesFile file = new RulesFile(name);
    int number = 0;
    for (String textLine : lines) {
      number++;
      Matcher word = WORD.matcher(textLine.split("#", 2)[0]);
      while (word.find()) {
        file.words.add(new Word(word.group(), number));
      }
    }
    return file.rules();
  }

  private Rules rules() {
    String first = words.isEmpty() ? "" : words.element().text();
    if (first.startsWith("{")) {
      throw fault("rules in JSON are not supported; use the classic format");
    }
    version2 = first.equalsIgnoreCase("rule-file-version-2");
    if (version2 || first.equalsIgnoreCase("rule-file-version-1")) {
      words.remove();
    }
    Map<TunedFunction, NavigableMap<Long, List<Rules.Rule>>> all =
        new EnumMap<>(TunedFunction.class);
    for (long left = number("the number of collectives"); left > 0; left--) {
      long id = number("a collective's id");
      if (id > HIGHEST_ID) {
        throw fault("no collective has the id " + id + "; the highest is " + HIGHEST_ID);
      }
      TunedFunction function =
          TunedFunction.ALL.stream().filter(known -> known.id == id).findAny().orElse(null);
      if (function != null && all.containsKey(function)) {
        throw fault(function.label() + " (id " + id + ") comes a second time");
      }
      NavigableMap<Long, List<Rules.Rule>> blocks = blocks(function);
      if (function != null) {
        all.put(function, blocks);
      }
    }
    return new Rules(all); // As in Open MPI, whatever follows the last rule is no concern.
  }

  private NavigableMap<Long, List<Rules.Rule>> blocks(@Nullable TunedFunction function) {
    NavigableMap<Long, List<Rules.Rule>> blocks = new TreeMap<>();
    for (long left = number("the number of communicator sizes"); left > 0; left--) {
      long size = number("a communicator size");
      if (!blocks.isEmpty() && size <= blocks.lastKey()) {
        throw fault("communicator sizes must ascend, but " + size + " follows " + blocks.lastKey());
      }
      List<Rules.Rule> rules = new ArrayList<>();
      for (long count = number("the number of rules"); count > 0; count--) {
        rules.add(new Rules.Rule(messageSize(rules), choice(function)));
      }
      blocks.put(size, rules);
    }
    return blocks;
  }

  private long messageSize(List<Rules.Rule> earlier) {
    long bytes = number("a message size");
    if (earlier.isEmpty() && bytes != 0) {
      throw fault("the first rule must be for 0 bytes, not " + bytes);
    }
    if (!earlier.isEmpty() && bytes <= earlier.getLast().bytes()) {
      throw fault(
          "message sizes must ascend, but " + bytes + " follows " + earlier.getLast().bytes());
    }
    return bytes;
  }

  private Choice choice(@Nullable TunedFunction function) {
    List<Algorithm> known = function == null ? List.of(Algorithm.IGNORE) : function.algorithms;
    long index = number("an algorithm's number");
    if (index >= known.size()) {
      List<String> names = known.stream().map(it -> known.indexOf(it) + " " + it.label()).toList();
      throw fault(
          "%s has no algorithm %d; it has %s"
              .formatted(
                  function == null ? "this collective" : function.label(),
                  index,
                  String.join(", ", names)));
    }
    int fanout = Math.clamp(number("a fanout"), 0, Integer.MAX_VALUE);
    long segment = number("a segment size");
    boolean more = version2 && !words.isEmpty() && words.element().line() == line;
    int requests = more ? Math.clamp(number("the most requests"), 0, Integer.MAX_VALUE) : 0;
    return new Choice(known.get((int) index), fanout, segment, requests);
  }

  private long number(String what) {
    Word word = words.poll();
    if (word == null) {
      throw fault("the file ends where " + what + " should follow");
    }
    line = word.line();
    long value;
    try {
      value = Long.decode(word.text());
    } catch (NumberFormatException notANumber) {
      throw fault("expected " + what + ", a whole number, but found \"" + word.text() + "\"");
    }
    if (value < 0) {
      throw fault("expected " + what + ", but " + value + " is negative");
    }
    return value;
  }

  private FatalException fault(String message) {
    return new FatalException("the rules file " + name + ", line " + line + ": " + message);
  }
}
