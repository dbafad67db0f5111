package org.jmca.itests.mca;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InfoIT {
  @Test
  void theReferenceOfParametersIsCurrent() throws IOException {
    assertThat(Files.readString(Distribution.CHECKOUT.resolve("docs/parameters.md")))
        .as("run ./jmca info --markdown > docs/parameters.md")
        .isEqualTo(Launch.jmca("info", "--markdown").run().assertClean().out());
  }

  @Test
  void everyComponentIsListedOrSkippedWithItsReason() throws IOException {
    String out = Launch.jmca("info", "--mca", "coll", "^basic").run().assertClean().out();
    assertThat(out).contains("Skipped coll: basic (excluded by coll=^basic from command line)");
    assertThat(out)
        .containsPattern("MCA btl: sm \\(MCA v1.0.0, API v2.\\d+.0, Component v[0-9.]+\\)");
    try (Stream<Path> jars = Files.list(Distribution.HOME.resolve("components"))) {
      assertThat(jars.map(jar -> jar.getFileName().toString().split("[-.]", -1)))
          .allSatisfy(name -> assertThat(out).contains(" " + name[1] + ": " + name[2] + " ("));
    }
  }

  @Test
  void parsableLinesGiveTheValueAndItsSource(@TempDir Path home) throws IOException {
    Path file = Files.createDirectory(home.resolve(".jmca")).resolve("mca-params.conf");
    Files.writeString(file, "# mine\nbtl_vader_eager_limit = 2k\n");
    List<String> lines =
        Launch.command(
                Distribution.bin("ompi_info"),
                "--param",
                "btl",
                "vader",
                "--level",
                9,
                "--parsable")
            .env("HOME", home)
            .run()
            .assertClean()
            .lines();
    String key = "mca:btl:sm:param:btl_sm_eager_limit:";
    assertThat(lines)
        .allMatch(line -> line.startsWith("mca:btl:sm:"))
        .contains("mca:btl:sm:version:\"mca:1.0.0\"", key + "synonym:name:btl_vader_eager_limit")
        .containsSequence(key + "value:2048", key + "source:file (" + file + ":2)");
  }

  @Test
  void aLevelHidesWhatIsAboveIt() {
    assertThat(Launch.jmca("info", "--all", "-l", 2).run().assertClean().out())
        .contains(
            "parameter \"btl\" (current value: \"\", data source: default, level: 2 user/detail")
        .doesNotContain("btl_base_verbose");
  }

  @Test
  void mistakesAreNamed() {
    Launch.jmca("info", "--param", "btl", "shm")
        .run()
        .assertFailed("no component 'shm'", "self, sm");
    Launch.jmca("info", "--mca", "mca_base_guard", "maybe")
        .run()
        .assertFailed("'maybe'", "true or false");
  }
}
