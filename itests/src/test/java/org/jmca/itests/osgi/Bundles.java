package org.jmca.itests.osgi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;

/** What a container needs. */
final class Bundles {
  /** The jars from Maven Central that docs/embedding.md lists. */
  static final Path DOWNLOADS = Distribution.TEST_CLASSES.resolveSibling("downloads");

  private Bundles() {}

  /** The api comes first, since the order in which they start must not matter. */
  static List<Path> ofDistribution() throws IOException {
    try (Stream<Path> components = Files.list(Distribution.HOME.resolve("components"))) {
      return Stream.concat(
              Stream.of("jmca-api", "jmca-runtime", "jmca-support", "jmca-spi", "mca-base")
                  .map(name -> Distribution.HOME.resolve("lib/" + name + ".jar")),
              components.sorted())
          .toList();
    }
  }
}
