package org.jmca.hook.report;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Markup. Anything else that is put into it is escaped, so users' words stay text. */
final class Html {
  static final Html NOTHING = new Html("");

  private final String markup;

  private Html(String markup) {
    this.markup = markup;
  }

  /** The template is our own markup, with {@code %s} for each part. A list's parts are joined. */
  @SuppressWarnings("AnnotateFormatMethod") // The parts reach the formatter as strings.
  static Html of(String template, Object... parts) {
    return new Html(
        String.format(Locale.ROOT, template, Stream.of(parts).map(Html::markupOf).toArray()));
  }

  /** For our own style sheet and script. */
  static Html trusted(String markup) {
    return new Html(markup);
  }

  static Html note(Object text) {
    return of("<p class=\"note\">%s</p>\n", text);
  }

  /** A heading that begins with {@code #} is that of a column of numbers. */
  static Html table(String id, List<String> headings, List<? extends List<?>> rows) {
    StringBuilder text = new StringBuilder("<div class=\"scroll\"><table id=\"" + id + "\">");
    row(text, "th", headings, headings.stream().map(title -> title.replace("#", "")).toList());
    rows.forEach(cells -> row(text, "td", headings, cells));
    return new Html(text + "</table></div>\n");
  }

  /** A bar that fills a share of its cell. */
  static Html bar(String kind, long part, long whole) {
    return of("<span class=\"bar %s\" style=\"width:%s\"></span>", kind, Units.share(part, whole));
  }

  private static void row(StringBuilder text, String tag, List<String> headings, List<?> cells) {
    text.append("<tr>");
    for (int i = 0; i < cells.size(); i++) {
      String kind = headings.get(i).startsWith("#") ? " class=\"number\"" : "";
      text.append("<" + tag + kind + ">" + markupOf(cells.get(i)) + "</" + tag + ">");
    }
    text.append("</tr>\n");
  }

  private static String markupOf(Object part) {
    return switch (part) {
      case Html html -> html.markup;
      case List<?> parts -> parts.stream().map(Html::markupOf).collect(Collectors.joining());
      default ->
          part.toString()
              .replace("&", "&amp;")
              .replace("<", "&lt;")
              .replace(">", "&gt;")
              .replace("\"", "&quot;");
    };
  }

  @Override
  public String toString() {
    return markup;
  }
}
