package org.jmca.itests.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the examples from their sources, as their first comments say to. */
class ExamplesIT {
  private static final Path EXAMPLES = Distribution.CHECKOUT.resolve("examples");

  @TempDir Path folder;

  @Test
  void ring() {
    assertThat(run(4, "Ring.java"))
        .containsExactlyInAnyOrder(
            "Rank 1 got 0 from rank 0",
            "Rank 2 got 1 from rank 1",
            "Rank 3 got 3 from rank 2",
            "The token went round 4 ranks and came back as 6");
  }

  @Test
  void heatOnUnevenTilesEqualsTheSerialResultAndIsDrawn() throws IOException {
    assertThat(run(6, "Heat.java", 101, 40))
        .hasSize(2)
        .endsWith("The result equals the serial one, bit for bit. See heat.png");
    BufferedImage picture = ImageIO.read(folder.resolve("heat.png").toFile());
    assertThat(List.of(picture.getWidth(), picture.getHeight())).containsOnly(101);
    assertThat(picture.getRGB(0, 0) & 0xffffff).as("a cold corner").isZero();
    assertThat(picture.getRGB(50, 20) >> 8 & 0xffff).as("the hot ring").isGreaterThan(0xff80);
  }

  @Test
  void taskFarm() {
    assertThat(run(3, "TaskFarm.java", 100_000))
        .startsWith("There are 9592 primes below 100000; the largest is 99991");
  }

  @Test
  void pulse() {
    assertThat(run(3, "Pulse.java", 1))
        .satisfiesExactly(
            line -> assertThat(line).endsWith("microseconds a message"),
            line -> assertThat(line).matches("All \\d+00 messages arrived in order"));
  }

  /** A new example needs a test, here or with its subject. */
  @Test
  void someTestNamesEachExample() throws IOException {
    StringBuilder tests = new StringBuilder();
    try (Stream<Path> files = Files.walk(Distribution.CHECKOUT.resolve("itests/src/test/java"))) {
      for (Path file : files.filter(path -> path.toString().endsWith("IT.java")).toList()) {
        tests.append(Files.readString(file));
      }
    }
    assertThat(EXAMPLES.toFile().list((_, name) -> name.endsWith(".java")))
        .isNotEmpty()
        .allMatch(name -> tests.indexOf(name) >= 0);
  }

  private List<String> run(int ranks, String example, Object... args) {
    return Launch.jmca("run", "-n", ranks, EXAMPLES.resolve(example))
        .optimised()
        .args(args)
        .in(folder)
        .run()
        .assertClean()
        .lines();
  }
}
