package org.jmca.base;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/** Turns a parameter's text into its value, or throws an IllegalArgumentException that says why. */
enum ParamType {
  INT("int"),
  LONG("long"),
  BYTES("size_t"),
  BOOL("bool"),
  REAL("double"),
  STRING("string"),
  LIST("string"),
  CHOICE("int"),
  VERBOSITY("int");

  // With any suffix.
  private static final int DIGITS_THAT_FIT = 6;
  private static final int LONGEST_NUMBER = 40;

  final String label;

  ParamType(String label) {
    this.label = label;
  }

  static Map<String, Integer> verbosityNames() {
    Map<String, Integer> names = new LinkedHashMap<>();
    names.put("none", -1);
    names.put("error", 0);
    names.put("component", 10);
    names.put("warn", 20);
    names.put("info", 40);
    names.put("trace", 60);
    names.put("debug", 80);
    names.put("max", 100);
    return names;
  }

  /** {@code choices} holds the value of each of the {@code names}, by number. */
  Object parse(String text, Map<String, Integer> names, List<?> choices) {
    String lower = text.toLowerCase(Locale.ROOT);
    return switch (this) {
      case INT -> toInt(whole(lower));
      case LONG, BYTES -> whole(lower);
      case BOOL -> bool(lower);
      case REAL -> real(text);
      case STRING -> expandHome(text);
      case LIST -> list(text);
      case CHOICE -> choices.get(named(lower, names, false));
      case VERBOSITY -> named(lower, names, true);
    };
  }

  private static Integer toInt(long value) {
    if (value != (int) value) {
      throw new IllegalArgumentException("it does not fit in 32 bits");
    }
    return (int) value;
  }

  private static long whole(String text) {
    if (text.length() > LONGEST_NUMBER) {
      throw new IllegalArgumentException("it is too long for a number");
    }
    int sign = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    boolean hex = text.startsWith("0x", sign);
    int start = hex ? sign + 2 : sign;
    int end = start;
    while (end < text.length()
        && (Character.digit(text.charAt(end), hex ? 16 : 10) >= 0 || text.charAt(end) == '.')) {
      end++;
    }
    String digits = text.substring(start, end);
    long unit = unit(text.substring(end).strip());
    // The usual case is spared BigDecimal, whose tables take 20 ms of a rank's start.
    boolean plain =
        !hex && digits.indexOf('.') < 0 && (digits.equals("0") || !digits.startsWith("0"));
    if (plain && !digits.isEmpty() && digits.length() <= DIGITS_THAT_FIT) {
      return Long.parseLong(digits) * (text.startsWith("-") ? -unit : unit);
    }
    try {
      BigDecimal number = hex ? new BigDecimal(new BigInteger(digits, 16)) : new BigDecimal(digits);
      if (!hex && digits.length() > 1 && digits.startsWith("0") && digits.indexOf('.') < 0) {
        number = new BigDecimal(new BigInteger(digits, 8));
      }
      if (unit == 1 && number.scale() > 0) {
        throw notWhole(); // 1.000 may be a thousand
      }
      number = number.multiply(BigDecimal.valueOf(text.startsWith("-") ? -unit : unit));
      return number.longValueExact();
    } catch (NumberFormatException e) {
      throw notWhole();
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("it is not a whole number that fits in 64 bits", e);
    }
  }

  private static long unit(String suffix) {
    return switch (suffix) {
      case "" -> 1;
      case "k", "kb", "kib" -> 1L << 10;
      case "m", "mb", "mib" -> 1L << 20;
      case "g", "gb", "gib" -> 1L << 30;
      default -> throw notWhole();
    };
  }

  private static IllegalArgumentException notWhole() {
    return new IllegalArgumentException(
        "expected a whole number, such as 4096, 0x1000 or 4k (a leading 0 means octal)");
  }

  private static boolean bool(String text) {
    return switch (text) {
      case "true", "t", "yes", "y", "on", "enabled" -> true;
      case "false", "f", "no", "n", "off", "disabled" -> false;
      default -> {
        try {
          yield Long.parseLong(text) != 0;
        } catch (NumberFormatException e) {
          throw new IllegalArgumentException("expected true or false", e);
        }
      }
    };
  }

  private static double real(String text) {
    try {
      double value = new BigDecimal(text).doubleValue();
      if (Double.isInfinite(value)) {
        throw new IllegalArgumentException("it is too large");
      }
      return value;
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("expected a number, such as 0.5", e);
    }
  }

  private static String expandHome(String text) {
    if (!text.startsWith("~/")) {
      return text;
    }
    return System.getenv().getOrDefault("HOME", System.getProperty("user.home"))
        + text.substring(1);
  }

  private static List<String> list(String text) {
    List<String> items = new ArrayList<>();
    for (String item : text.split(",", -1)) {
      if (!item.isBlank()) {
        items.add(expandHome(item.strip()));
      }
    }
    return List.copyOf(items);
  }

  private static int named(String text, Map<String, Integer> names, boolean anyNumber) {
    for (Map.Entry<String, Integer> name : names.entrySet()) {
      if (name.getKey().equalsIgnoreCase(text) || name.getValue().toString().equals(text)) {
        return name.getValue();
      }
    }
    if (anyNumber && text.matches("-?[0-9]{1,9}")) {
      return Integer.parseInt(text);
    }
    StringJoiner valid = new StringJoiner(", ", anyNumber ? "a number or one of " : "one of ", "");
    names.forEach((name, number) -> valid.add(name + " (" + number + ")"));
    throw new IllegalArgumentException("expected " + valid);
  }
}
