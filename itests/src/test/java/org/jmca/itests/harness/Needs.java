package org.jmca.itests.harness;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** What a test needs from the machine. Without it the test skips, but under .ci/run it fails. */
public final class Needs {
  private Needs() {}

  /** {@code what} completes "This test needs". */
  public static void that(boolean present, String what) {
    if (System.getenv("JMCA_CI") != null) {
      Assertions.assertTrue(present, "This test needs " + what);
    }
    Assumptions.assumeTrue(present, "This test needs " + what);
  }

  /** A program on the PATH, or among the system's. */
  public static Path program(String name) {
    Optional<Path> found =
        Stream.concat(
                Stream.of(System.getenv("PATH").split(File.pathSeparator)),
                Stream.of("/usr/sbin", "/sbin"))
            .map(folder -> Path.of(folder, name))
            .filter(Files::isExecutable)
            .findFirst();
    that(found.isPresent(), "the program " + name);
    return found.orElseThrow();
  }
}
