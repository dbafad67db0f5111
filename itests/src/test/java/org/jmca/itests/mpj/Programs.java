package org.jmca.itests.mpj;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Needs;

/** The programs in the resources, which the tests' own package mpi could not compile. */
final class Programs {
  static final Path SOURCES = Distribution.CHECKOUT.resolve("itests/src/test/resources/mpj");
  static final Path OUR_JAR = Distribution.HOME.resolve("lib/mpj/jmca-mpj.jar");

  private Programs() {}

  /** MPJ Express's own jar. */
  static Path theirJar() {
    Path jar = Path.of("/usr/share/java/mpj.jar");
    Needs.that(Files.exists(jar), "Debian's libmpj-java");
    return jar;
  }

  static Path compile(Object classPath, Path classes) throws IOException {
    return compile(SOURCES, classPath, classes);
  }

  static Path compile(Path folder, Object classPath, Path classes) throws IOException {
    try (Stream<Path> sources = Files.list(folder)) {
      tool(
          "javac",
          Stream.concat(Stream.of("-proc:none", "-cp", classPath, "-d", classes), sources)
              .toArray());
    }
    return classes;
  }

  /** Runs a tool of the JDK, and returns its output. */
  static String tool(String name, Object... args) {
    StringWriter text = new StringWriter();
    PrintWriter out = new PrintWriter(text);
    String[] words = Stream.of(args).map(String::valueOf).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(out, out, words))
        .as("%s", text)
        .isZero();
    return text.toString();
  }
}
