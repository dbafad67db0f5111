package org.jmca.base.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jmca.base.Identity;
import org.jspecify.annotations.Nullable;

/** Reads who a component claims to be, from its capability and from its file's name. */
final class Identities {
  static final String NO_VERSION = "0.0.0";

  /** A version, or any other suffix that starts with punctuation, may follow the name. */
  private static final Pattern FILE_NAME = Pattern.compile("mca-([a-z]\\w*)-([a-z]\\w*).*\\.jar");

  private Identities() {}

  static Identity ofCapability(Map<String, Object> attributes) {
    List<String> aliases = new ArrayList<>();
    for (String alias : text(attributes, "aliases", "").split(",", -1)) {
      if (!alias.isBlank()) {
        aliases.add(alias.strip());
      }
    }
    return new Identity(
        text(attributes, "framework", ""),
        text(attributes, "name", ""),
        List.copyOf(aliases),
        text(attributes, "mca", NO_VERSION),
        text(attributes, "api", NO_VERSION),
        attributes.get("wire") instanceof Long wire ? wire.intValue() : 0,
        text(attributes, "version", NO_VERSION));
  }

  /** Null unless the path or URL ends in a name of the form {@code mca-FRAMEWORK-NAME.jar}. */
  static @Nullable Identity ofFile(String origin) {
    int folderEnd = Math.max(origin.lastIndexOf('/'), origin.lastIndexOf('\\'));
    Matcher name = FILE_NAME.matcher(origin.substring(folderEnd + 1));
    return name.matches()
        ? new Identity(
            name.group(1), name.group(2), List.of(), NO_VERSION, NO_VERSION, 0, NO_VERSION)
        : null;
  }

  static String text(Map<String, Object> attributes, String key, String otherwise) {
    Object value = attributes.get(key);
    return value == null ? otherwise : value.toString();
  }
}
