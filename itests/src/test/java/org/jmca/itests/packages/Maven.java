package org.jmca.itests.packages;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.jmca.itests.harness.Launch;

/**
 * Maven as a new user has it: with a home of its own, and nothing of jmca in its local repository.
 * Everything else in that repository is a link to the real one, so little is downloaded.
 */
final class Maven {
  private static final Duration LIMIT = Duration.ofMinutes(10);

  private final Path home;

  Maven(Path home) throws IOException {
    this.home = home;
    Path real = Path.of(System.getProperty("user.home"), ".m2");
    Path repository = Path.of(System.getProperty("localRepository", real + "/repository"));
    Path own = home.resolve(".m2");
    linkAllBut("org", repository, own.resolve("repository"));
    linkAllBut("jmca", repository.resolve("org"), own.resolve("repository/org"));
    if (Files.exists(real.resolve("settings.xml"))) {
      Files.createSymbolicLink(own.resolve("settings.xml"), real.resolve("settings.xml"));
    }
  }

  /** Where the manual and the examples have jmca deployed. */
  Path fileRepository() {
    return home.resolve("jmca-repository");
  }

  /** A command that runs Maven, itself or through a script. */
  Launch command(Path folder, Object... words) {
    String options =
        "%s -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.home=%s -Dmaven.repo.local=%s"
            .formatted(
                System.getenv().getOrDefault("MAVEN_OPTS", ""),
                home,
                home.resolve(".m2/repository"));
    return Launch.command(words)
        .in(folder)
        .env("HOME", home)
        .env("MAVEN_OPTS", options)
        .limit(LIMIT);
  }

  private static void linkAllBut(String name, Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> entries = Files.list(from)) {
      for (Path entry : entries.filter(each -> !each.endsWith(name)).toList()) {
        Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
      }
    }
  }
}
