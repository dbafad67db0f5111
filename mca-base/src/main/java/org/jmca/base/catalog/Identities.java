package org.jmca.base.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jmca.base.Identity;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Version;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/** Reads who a component claims to be, from its capability and from its file's name. */
final class Identities {
  static final String NO_VERSION = "0.0.0";

  /** A version, or any other suffix that starts with punctuation, may follow the name. */
  private static final Pattern FILE_NAME = Pattern.compile("mca-([a-z]\\w*)-([a-z]\\w*).*\\.jar");

  private static final Pattern LOWEST_VERSION = Pattern.compile("\\(version>?=([^)]+)\\)");

  private Identities() {}

  static Identity ofCapability(BundleCapability capability) {
    Map<String, Object> attributes = capability.getAttributes();
    BundleRevision revision = capability.getRevision();
    Version version = revision.getVersion();
    String framework = text(attributes, "framework", "");
    List<String> aliases = new ArrayList<>();
    for (String alias : text(attributes, "aliases", "").split(",", -1)) {
      if (!alias.isBlank()) {
        aliases.add(alias.strip());
      }
    }
    return new Identity(
        framework,
        text(attributes, "name", ""),
        List.copyOf(aliases),
        text(attributes, "mca", NO_VERSION),
        apiVersion(revision, framework),
        attributes.get("wire") instanceof Long wire ? wire.intValue() : 0,
        version.getMajor() + "." + version.getMinor() + "." + version.getMicro());
  }

  /** The version built against is the lowest that the import of the framework's package accepts. */
  private static String apiVersion(BundleRevision revision, String framework) {
    for (BundleRequirement need :
        revision.getDeclaredRequirements(BundleRevision.PACKAGE_NAMESPACE)) {
      String filter = need.getDirectives().getOrDefault("filter", "");
      String lowest = filter.contains("." + framework + ")") ? lowestVersion(filter) : null;
      if (lowest != null) {
        return lowest;
      }
    }
    return NO_VERSION;
  }

  static @Nullable String lowestVersion(String filter) {
    Matcher version = LOWEST_VERSION.matcher(filter);
    return version.find() ? version.group(1) : null;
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
