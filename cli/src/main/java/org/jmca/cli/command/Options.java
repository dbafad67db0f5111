package org.jmca.cli.command;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Reads a command's options by a table, in mpirun's manner: one dash or two, and a value after a
 * blank or an equals sign. A general library would take longer to load than a job takes to start.
 *
 * @param <O> the table: an enum with one constant for each option
 */
public final class Options<O extends Options.Option> {

  /** The limit of a file that stands for options: a host, app or argument file. */
  public static final int MAX_FILE_MEBIBYTES = 4;

  private static final int HELP_COLUMN = 30;
  private static final int MAX_TYPING_SLIPS = 2;

  /** A row of the table. */
  public interface Option {
    /** Its names and then its values, such as {@code "-n -np N"}. */
    String syntax();

    /** One line of help, or empty for an option that is accepted but not advertised. */
    String help();
  }

  /** An option as the user gave it. */
  public record Given<O>(O option, String typed, List<String> values) {
    public String value() {
      return values.getFirst();
    }

    /** The value as a whole number of at least {@code lowest}. */
    public int number(int lowest) {
      return Options.number(typed, value(), lowest);
    }
  }

  private final String command;
  private final List<O> table;

  public Options(String command, List<O> table) {
    this.command = command;
    this.table = table;
  }

  public static boolean isHelp(String word) {
    return word.equals("--help") || word.equals("-help") || word.equals("-h");
  }

  /** Reads a whole number that the user gave for {@code what}. */
  public static int number(String what, String text, int lowest) {
    String refusal = what + " takes a whole number from " + lowest + " up, not '" + text + "'";
    int number;
    try {
      number = Integer.parseInt(text.strip());
    } catch (NumberFormatException _) {
      throw new CommandFailure(refusal);
    }
    if (number < lowest) {
      throw new CommandFailure(refusal);
    }
    return number;
  }

  /** Takes the option at the head of the words off them, with its values. */
  public Given<O> take(List<String> words) {
    String word = words.removeFirst();
    int equals = word.indexOf('=');
    String typed = equals < 0 ? word : word.substring(0, equals);
    O option = find(typed);
    if (option == null) {
      throw new CommandFailure(unknown(typed));
    }
    List<String> expected = parts(option, false);
    List<String> values = new ArrayList<>();
    if (equals >= 0) {
      values.add(word.substring(equals + 1));
    }
    while (values.size() < expected.size() && !words.isEmpty()) {
      values.add(words.removeFirst());
    }
    if (values.size() != expected.size()) {
      throw new CommandFailure(
          typed + " takes " + (expected.isEmpty() ? "no value" : String.join(" ", expected)));
    }
    return new Given<>(option, typed, values);
  }

  /** The table, laid out for {@code --help}. */
  public String help() {
    StringBuilder text = new StringBuilder();
    for (O option : table) {
      if (!option.help().isEmpty()) {
        String names = String.join(", ", parts(option, true));
        String left = ("  " + names + " " + String.join(" ", parts(option, false))).stripTrailing();
        boolean fits = left.length() < HELP_COLUMN - 1;
        text.append(left)
            .append(fits ? " ".repeat(HELP_COLUMN - left.length()) : "\n" + " ".repeat(HELP_COLUMN))
            .append(option.help())
            .append('\n');
      }
    }
    return text.toString();
  }

  private @Nullable O find(String typed) {
    String wanted = bare(typed);
    for (O option : table) {
      for (String name : parts(option, true)) {
        if (bare(name).equals(wanted)) {
          return option;
        }
      }
    }
    return null;
  }

  private String unknown(String typed) {
    String hint = "";
    int fewest = Math.min(MAX_TYPING_SLIPS, bare(typed).length() / 2) + 1;
    for (O option : table) {
      for (String name : parts(option, true)) {
        int slips = distance(bare(typed).toLowerCase(Locale.ROOT), bare(name));
        if (slips < fewest) {
          fewest = slips;
          hint = " Did you mean " + name + "?";
        }
      }
    }
    return "unknown option " + typed + "." + hint + " " + command + " --help lists the options.";
  }

  private static List<String> parts(Option option, boolean names) {
    List<String> parts = new ArrayList<>();
    for (String part : option.syntax().split(" ", -1)) {
      if (part.startsWith("-") == names) {
        parts.add(part);
      }
    }
    return parts;
  }

  private static String bare(String name) {
    return name.substring(name.startsWith("--") ? 2 : 1);
  }

  private static int distance(String from, String to) {
    int[] row = new int[to.length() + 1];
    Arrays.setAll(row, j -> j);
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replaced, Math.min(row[j], diagonal) + 1);
      }
    }
    return row[to.length()];
  }
}
