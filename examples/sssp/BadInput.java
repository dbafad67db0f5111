import java.util.regex.Pattern;

/** A mistake in the arguments or the graph, in words for the user. */
final class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Pattern DIGITS = Pattern.compile("\\+?[0-9]{1,18}");

  BadInput(String message) {
    super(message);
  }

  /** Reads a whole number from 0 to {@code most}. */
  static long number(String text, String what, long most) {
    if (!DIGITS.matcher(text).matches() || Long.parseLong(text) > most) {
      String shown = text.substring(0, Math.min(text.length(), 40)).replaceAll("\\p{Cntrl}", "?");
      throw new BadInput(
          "the %s must be a whole number from 0 to %d, not '%s'".formatted(what, most, shown));
    }
    return Long.parseLong(text);
  }
}
