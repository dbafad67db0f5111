package org.jmca.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Manual;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the steps of docs/embedding.md as they are written. */
class StockContainersIT {
  @TempDir static Path temporary;
  private static Path folder;
  private static Outcome steps;

  @BeforeAll
  static void followTheManual() throws IOException {
    folder = Files.createDirectory(temporary.resolve("my containers"));
    Launch.command("cp", "-R", Bundles.DOWNLOADS, folder).run().assertClean();
    String script = String.join("\n", Manual.blocks("embedding.md", "sh"));
    steps = inFolder("sh", "-ec", script).run();
  }

  private static Launch inFolder(Object... command) {
    return Launch.command(command)
        .in(folder)
        .env("JMCA_HOME", Distribution.HOME)
        .env("EXAMPLES", Distribution.CHECKOUT.resolve("examples"));
  }

  @Test
  void twoFelixAndAnEquinoxFormOneJob() {
    assertThat(steps.assertClean().lines())
        .containsExactlyInAnyOrder(
            "Session 1: rank 0 of 3 has the sum 6",
            "Session 1: rank 1 of 3 has the sum 6",
            "Session 1: rank 2 of 3 has the sum 6",
            "Session 2: rank 0 of 3 has the sum 6",
            "Session 2: rank 1 of 3 has the sum 6",
            "Session 2: rank 2 of 3 has the sum 6");
  }

  @ParameterizedTest
  @ValueSource(strings = {"./felix", "./equinox"})
  void aloneItIsAJobOfOneWithAShell(String script) {
    try (Running container = inFolder(script).start()) {
      container.awaitLines("Session 2: rank 0 of 1 has the sum 1", 1);
      container.type("mca:set coll_tuned_bcast_algorithm binomial\n");
      container.type("mca:set coll_tuned_bcast_algoritm 1\n");
      container.type("mca:params coll_tuned_bcast\n");
      container.type("mca:list\n");
      container.awaitLines("coll/tuned", 1);
      Outcome outcome = container.await().assertStatus(0);
      assertThat(outcome.out())
          .contains("coll_tuned_bcast_algorithm = binomial")
          .containsPattern("btl/sm +0\\.1\\.0");
      assertThat(outcome.out() + outcome.err())
          .contains("the nearest name is coll_tuned_bcast_algorithm");
    }
  }
}
