package org.jmca.itests.mpj;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same seeded classes see the same on MPJ Express's multicore device and on jmca. */
class DifferentialIT {
  private static final Path MPJ_HOME = Path.of("/usr/share/mpj");
  private static final int LEAST_LINES_PER_RANK = 1000;

  @TempDir static Path classes;

  @BeforeAll
  static void compile() throws IOException {
    Path sources = Programs.SOURCES.resolveSibling("mpj-differential");
    Programs.compile(sources, Programs.theirJar(), classes);
  }

  @ParameterizedTest
  @CsvSource({"2, --oversubscribe, 1", "3, --threads, 3", "4, --threads, 5"})
  void bothSeeTheSame(int ranks, String mode, int firstSeed) {
    compare(ranks, mode, firstSeed, 2);
  }

  @ParameterizedTest
  @Tag("soak")
  @CsvSource({"2, --threads", "3, --oversubscribe", "4, --oversubscribe", "6, --threads"})
  void bothSeeTheSameWithManySeeds(int ranks, String mode) {
    compare(ranks, mode, 100 * ranks, 12);
  }

  private static void compare(int ranks, String mode, int firstSeed, int seeds) {
    Launch ours =
        Launch.jmca("run", mode, "--api", "mpj", "-n", ranks, "-cp", classes, "Differential");
    List<String> expected = seen(mpjExpress(ranks).args(firstSeed, seeds).run().assertStatus(0));
    List<String> got = seen(ours.args(firstSeed, seeds).run().assertClean());
    // MPJ Express exits with 0 after an exception too.
    assertThat(expected).hasSizeGreaterThan(ranks * seeds * LEAST_LINES_PER_RANK);
    for (int i = 0; i < Math.min(expected.size(), got.size()); i++) {
      assertThat(got.get(i)).isEqualTo(expected.get(i));
    }
    assertThat(got.size()).isEqualTo(expected.size());
  }

  /** The JVM that its launcher would start. That launcher needs log4j copied to its side. */
  private static Launch mpjExpress(int ranks) {
    String classPath =
        Stream.of("smpdev", "xdev", "mpjbuf", "loader2", "starter", "mpiExp", "runtimecommon")
            .map(jar -> MPJ_HOME + "/lib/" + jar + ".jar")
            .collect(Collectors.joining(File.pathSeparator));
    return Launch.command(
            Distribution.JAVA,
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classPath + File.pathSeparator + "/usr/share/java/log4j-1.2.jar",
            "runtime.starter.MulticoreStarter")
        .args(classes, ranks, "smpdev", "useLocalLoader", "EMPTY", "Differential")
        .env("MPJ_HOME", MPJ_HOME);
  }

  private static List<String> seen(Outcome outcome) {
    return outcome.lines().stream().filter(line -> line.startsWith("seen ")).sorted().toList();
  }
}
