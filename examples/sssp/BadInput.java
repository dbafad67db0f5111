import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A mistake in the arguments or the graph, in words for the user. */
final class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Pattern WHOLE = Pattern.compile("\\+?([0-9]{1,18})(\\.0)?");

  BadInput(String message) {
    super(message);
  }

  /** Reads a whole number from 0 to {@code most}. */
  static long number(String text, String what, long most) {
    Matcher whole = WHOLE.matcher(text);
    if (!whole.matches() || Long.parseLong(whole.group(1)) > most) {
      throw new BadInput(
          "the %s must be a whole number from 0 to %d, not %s".formatted(what, most, quote(text)));
    }
    return Long.parseLong(whole.group(1));
  }

  static String quote(String text) {
    return "'" + text.substring(0, Math.min(text.length(), 40)).replaceAll("\\p{Cntrl}", "?") + "'";
  }
}
