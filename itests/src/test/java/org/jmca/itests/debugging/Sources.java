package org.jmca.itests.debugging;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.jmca.itests.harness.Distribution;

/** Finds lines in the test programs' sources. */
final class Sources {
  private Sources() {}

  /** Such as {@code Deadlocks.java:12}, for the line that ends with this comment. */
  static String line(Class<?> program, String comment) {
    String file = "itests/src/test/java/" + program.getName().replace('.', '/') + ".java";
    try {
      List<String> lines = Files.readAllLines(Distribution.CHECKOUT.resolve(file));
      int index =
          IntStream.range(0, lines.size())
              .filter(i -> lines.get(i).endsWith("// " + comment))
              .findFirst()
              .orElseThrow();
      return program.getSimpleName() + ".java:" + (index + 1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
