package org.jmca.itests.mpj;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.launch.Hello;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Starting and ending programs for MPJ Express. Its other defects are cases of WholeApi. */
class LaunchingIT {
  @TempDir static Path folder;
  private static Path classes;

  @BeforeAll
  static void compile() throws IOException {
    classes = Programs.compile(Programs.OUR_JAR, folder.resolve("classes"));
  }

  /** MPJ Express's launcher exits with 0 after each of these. */
  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {
        "multicore, throw, 1, the last rank's mistake",
        "multicore, abort, 42, rank 1 called Abort with code 42",
        "multicore, kill, 137, the JVM of the ranks",
        "niodev, throw, 1, the last rank's mistake",
        "niodev, abort, 42, called Abort with code 42",
        "niodev, kill, 137, rank 1"
      })
  void aFailureIsTheLaunchersStatus(String device, String scene, int status, String told) {
    mpjrun("-np", 2, "-dev", device, "-cp", classes, "Scenes", scene)
        .run()
        .assertStatus(status)
        .assertFailed(told);
  }

  /** MPJ Express fails in Init. */
  @Test
  void plainJavaIsOneRankAndInitKeepsEveryArgument() {
    String classPath =
        String.join(
            File.pathSeparator, Programs.OUR_JAR + "", Distribution.HOME + "/lib/*", classes + "");
    assertThat(
            Launch.command(Distribution.JAVA, "-cp", classPath, "Scenes", 0, 1, "niodev", "show")
                .run()
                .assertStatus(0)
                .out())
        .startsWith("[0, 1, niodev, show][0, 1, niodev, show]");
  }

  @Test
  void jmcaJavaAddsTheLeadingArguments() {
    assertThat(
            Launch.jmca("java", "--api", "mpj", "-cp", classes, "Scenes", "a b", "show")
                .run()
                .assertClean()
                .out())
        .startsWith("[0, 1, niodev, a b, show][a b, show]");
  }

  @Test
  void mpjrunTakesAJarAFolderAndJvmOptionsInAnyOrder() {
    Path jar = folder.resolve("app.jar");
    Programs.tool("jar", "-cfe", jar, "Scenes", "-C", classes, ".");
    Outcome outcome =
        mpjrun("-Xmx200m", "-Dcolour=red", "-wdir", classes, "-jar", jar, "-np", 3, "show").run();
    assertThat(outcome.assertClean().lines())
        .containsExactly("[2, 3, smpdev, show][show]red in classes");
  }

  @Test
  void mpjrunNamesAnUnknownDevice() {
    mpjrun("-dev", "quantum", "Scenes")
        .run()
        .assertStatus(2)
        .assertFailed("'quantum'", "multicore");
  }

  /** MPJ Express throws. It takes over 4 GiB of heap. */
  @Test
  @Tag("soak")
  void aSendMayBeLongerThanTwoGibibytes() {
    mpjrun("-np", 2, "-Xmx5g", "-Xmn200m", "-cp", classes, "Scenes", "huge").run().assertClean();
  }

  @Test
  void theWrongApiIsNamedInBothDirections() {
    String add = "Start it with --api mpj";
    told(Launch.jmca("run", "-n", 1, "-cp", classes, "Scenes"), add);
    told(Launch.jmca("run", "-n", 1, Programs.SOURCES.resolve("Scenes.java")), add);
    told(Launch.job(1, Hello.class).options("--api", "mpj"), "without --api mpj");
  }

  /** No look at the main class can tell, so the error is translated when it happens. */
  @ParameterizedTest
  @ValueSource(strings = {"--threads", "--oversubscribe"})
  void theWrongApiIsNamedWhenOnlyAnotherClassUsesIt(String mode) {
    told(
        Launch.jmca("run", mode, "-n", 1, "-cp", classes, "Scenes$Indirect"),
        "Start it with --api mpj");
    told(Launch.job(1, Indirect.class).options(mode, "--api", "mpj"), "without --api mpj");
  }

  /** Calls Open MPI's API through another class. */
  public static final class Indirect {
    public static void main(String[] args) throws Exception {
      Hello.main(args);
    }
  }

  private static void told(Launch launch, String advice) {
    assertThat(launch.run().assertFailed(advice).err()).doesNotContain("NoSuchMethodError");
  }

  private static Launch mpjrun(Object... args) {
    return Launch.command(Distribution.bin("mpjrun.sh")).args(args);
  }
}
