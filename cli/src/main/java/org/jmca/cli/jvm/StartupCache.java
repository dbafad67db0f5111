package org.jmca.cli.jvm;

import java.util.List;

/** The ranks' ahead-of-time cache, which {@code lib/startup-cache.sh} makes and names. */
final class StartupCache {
  // A JVM refuses to start with these beside a cache, or could miss what they do to its classes.
  private static final List<String> RIVALS =
      List.of(
          "-Xshare",
          "SharedArchive",
          "ArchiveClasses",
          "SharedSpaces",
          "AOT",
          "-agent",
          "-javaagent",
          "-XX:Flags",
          "-XX:VMOptionsFile");

  private StartupCache() {}

  /** The options that give a JVM the cache, if there is one and the user's options allow it. */
  static List<String> options(List<String> usersOptions) {
    String cache = System.getProperty("jmca.cache");
    for (String option : usersOptions) {
      for (String rival : RIVALS) {
        if (option.contains(rival)) {
          return List.of();
        }
      }
    }
    return cache == null ? List.of() : List.of("-XX:AOTCache=".concat(cache));
  }
}
