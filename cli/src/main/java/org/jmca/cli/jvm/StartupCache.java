package org.jmca.cli.jvm;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jmca.cli.command.Api;
import org.jspecify.annotations.Nullable;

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

  private static final @Nullable String FOLDER = System.getProperty("org.jmca.cache");

  private StartupCache() {}

  /** The jar of linked components, for the end of the library's class path, if there is a cache. */
  static List<Path> components() {
    return FOLDER == null ? List.of() : List.of(Path.of(FOLDER, "jmca-linked.jar"));
  }

  /** The options that give a JVM the cache, if there is one and the user's options allow it. */
  static List<String> options(Api api, boolean widePointers, List<String> usersOptions) {
    for (String option : usersOptions) {
      for (String rival : RIVALS) {
        if (option.contains(rival)) {
          return List.of();
        }
      }
    }
    // Each holds one package mpi, which the JVM would take over any other.
    String name = api.name().toLowerCase(Locale.ROOT) + (widePointers ? "-wide.aot" : ".aot");
    return FOLDER != null && Files.isReadable(Path.of(FOLDER, name))
        ? List.of("-XX:AOTCache=" + Path.of(FOLDER, name))
        : List.of();
  }
}
