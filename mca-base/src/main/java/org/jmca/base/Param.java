package org.jmca.base;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Declares a parameter. It is a constant, and each modifier returns a copy; a host's value comes
 * from {@link Context#get}. Whole numbers may be written in hexadecimal or with k, m or g.
 */
public final class Param<T> {
  private record Rule<T>(Predicate<? super T> holds, String expectation) {}

  private final String name;
  private final ParamType type;
  private final String defaultText;
  private final String help;

  // Only written on a copy that has not been handed out yet.
  private Map<String, Integer> enumerators = Map.of();
  private List<?> choices = List.of();
  private List<Rule<T>> rules = List.of();
  private List<String> synonyms = List.of();
  private long min = Long.MIN_VALUE;
  private long max = Long.MAX_VALUE;
  private int level = 4;
  private boolean settable;
  private boolean global;

  private Param(String name, ParamType type, String defaultText, String help) {
    this.name = name;
    this.type = type;
    this.defaultText = defaultText;
    this.help = help;
  }

  /** A 32-bit whole number. */
  public static Param<Integer> integer(String name, int defaultValue, String help) {
    return new Param<>(name, ParamType.INT, Integer.toString(defaultValue), help);
  }

  /** A 64-bit whole number. */
  public static Param<Long> longInteger(String name, long defaultValue, String help) {
    return new Param<>(name, ParamType.LONG, Long.toString(defaultValue), help);
  }

  /** A size, which is never negative. */
  public static Param<Long> bytes(String name, String defaultValue, String help) {
    return new Param<Long>(name, ParamType.BYTES, defaultValue, help).atLeast(0);
  }

  /** A switch. */
  public static Param<Boolean> bool(String name, boolean defaultValue, String help) {
    return new Param<>(name, ParamType.BOOL, Boolean.toString(defaultValue), help);
  }

  /** A number with a fraction. */
  public static Param<Double> real(String name, double defaultValue, String help) {
    return new Param<>(name, ParamType.REAL, Double.toString(defaultValue), help);
  }

  /** Text. A leading {@code ~/} is the home folder. */
  public static Param<String> string(String name, String defaultValue, String help) {
    return new Param<>(name, ParamType.STRING, defaultValue, help);
  }

  /** A comma list, without blanks round its items or empty ones. */
  public static Param<List<String>> list(String name, String defaultValue, String help) {
    return new Param<>(name, ParamType.LIST, defaultValue, help);
  }

  /** A constant of an enum, given by its name in any case or by its ordinal. */
  public static <E extends Enum<E>> Param<E> choice(String name, E defaultValue, String help) {
    List<E> constants = List.of(defaultValue.getDeclaringClass().getEnumConstants());
    List<String> names = new ArrayList<>();
    for (E constant : constants) {
      names.add(constant.name().toLowerCase(Locale.ROOT));
    }
    return choice(name, names.get(defaultValue.ordinal()), help, names, constants);
  }

  /** One of some names, given in any case or by its index. */
  public static Param<String> choice(
      String name, String defaultValue, String help, List<String> names) {
    return choice(name, defaultValue, help, names, List.copyOf(names));
  }

  private static <T> Param<T> choice(
      String name, String defaultText, String help, List<String> names, List<T> values) {
    Map<String, Integer> numbers = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      numbers.put(names.get(i), i);
    }
    Param<T> param = new Param<>(name, ParamType.CHOICE, defaultText, help);
    param.enumerators = Collections.unmodifiableMap(numbers);
    param.choices = values;
    return param;
  }

  /** A number, or one of Open MPI's names for a verbosity. The default is 0. */
  public static Param<Integer> verbosity(String name, String help) {
    Param<Integer> param = new Param<>(name, ParamType.VERBOSITY, "0", help);
    param.enumerators = Collections.unmodifiableMap(ParamType.verbosityNames());
    return param;
  }

  /** Who it is for: 1 to 3 users, 4 to 6 tuners, 7 to 9 developers. The default is 4. */
  public Param<T> level(int newLevel) {
    if (newLevel < 1 || newLevel > 9) {
      throw new IllegalArgumentException(
          "the level of " + name + " is " + newLevel + ", not 1 to 9");
    }
    Param<T> copy = copy();
    copy.level = newLevel;
    return copy;
  }

  /** The level. */
  public int level() {
    return level;
  }

  /** Refuses a whole number outside these inclusive bounds. */
  public Param<T> range(long lowest, long highest) {
    Param<T> copy = copy();
    copy.min = lowest;
    copy.max = highest;
    return copy;
  }

  /** Refuses a whole number below this one. */
  public Param<T> atLeast(long lowest) {
    return range(lowest, max);
  }

  /** Refuses a value that fails the test, saying "expected " and then, say, "a power of two". */
  public Param<T> check(Predicate<? super T> holds, String expectation) {
    Param<T> copy = copy();
    copy.rules = append(rules, new Rule<>(holds, expectation));
    return copy;
  }

  /** Allows run-time writes. Its owner reads it afresh, or uses {@link Context#onChange}. */
  public Param<T> settable() {
    Param<T> copy = copy();
    copy.settable = true;
    return copy;
  }

  /** Its names are complete and get no prefix, so every context reads the same value. */
  public Param<T> global() {
    Param<T> copy = copy();
    copy.global = true;
    return copy;
  }

  /** Adds a second name, which gets the same prefix. */
  public Param<T> synonym(String other) {
    Param<T> copy = copy();
    copy.synonyms = append(synonyms, other);
    return copy;
  }

  /**
   * The value that the text stands for.
   *
   * @throws IllegalArgumentException saying what was expected
   */
  public T parse(String text) {
    @SuppressWarnings("unchecked") // each factory pairs T with its type
    T value = (T) type.parse(text.strip(), enumerators, choices);
    if (value instanceof Number number && (number.longValue() < min || number.longValue() > max)) {
      throw new IllegalArgumentException(
          "expected " + (max == Long.MAX_VALUE ? "at least " + min : min + " to " + max));
    }
    for (Rule<T> rule : rules) {
      if (!rule.holds().test(value)) {
        throw new IllegalArgumentException("expected " + rule.expectation());
      }
    }
    return value;
  }

  /** The value as tools show it, which {@link #parse} accepts. */
  public String format(T value) {
    if (value instanceof Enum<?> constant) {
      return constant.name().toLowerCase(Locale.ROOT);
    }
    if (value instanceof List<?> items) {
      return String.join(",", items.stream().map(String::valueOf).toList());
    }
    return String.valueOf(value);
  }

  public String name() {
    return name;
  }

  /** The type as {@code ompi_info} spells it. */
  public String typeName() {
    return type.label;
  }

  public String defaultText() {
    return defaultText;
  }

  public String help() {
    return help;
  }

  /** The names that it accepts, in order, with their numbers. */
  public Map<String, Integer> enumerators() {
    return enumerators;
  }

  public List<String> synonyms() {
    return synonyms;
  }

  public boolean isSettable() {
    return settable;
  }

  public boolean isGlobal() {
    return global;
  }

  private Param<T> copy() {
    Param<T> copy = new Param<>(name, type, defaultText, help);
    copy.enumerators = enumerators;
    copy.choices = choices;
    copy.rules = rules;
    copy.synonyms = synonyms;
    copy.min = min;
    copy.max = max;
    copy.level = level;
    copy.settable = settable;
    copy.global = global;
    return copy;
  }

  private static <E> List<E> append(List<E> list, E item) {
    List<E> longer = new ArrayList<>(list);
    longer.add(item);
    return List.copyOf(longer);
  }

  @Override
  public String toString() {
    return name;
  }
}
