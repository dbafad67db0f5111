package org.jmca.itests.osc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example, and the mistake that its kind of runtime is known for. */
class CoarraysIT {
  private static final Path SOURCE = Distribution.CHECKOUT.resolve("examples/Coarrays.java");
  private static final String EACH_STATUS =
      "\"$@\"; status=$?; echo \"exit $status\"; exit $status";

  @Test
  void everyImageEndsWellUnderTheGuard(@TempDir Path classes) {
    Launch.jmca("javac", "-d", classes, SOURCE).run().assertClean();
    List<String> lines =
        Launch.jmca("run", "-n", 3, "sh", "-c", EACH_STATUS, "sh", Distribution.bin("jmca"))
            .args("java", "-cp", classes, "Coarrays")
            .mca("mca_base_guard", true)
            .run()
            .assertClean()
            .lines();
    assertThat(lines)
        .containsExactlyInAnyOrder(
            "images: 3",
            "sum of first cells: 600",
            "sum of last cells: 621",
            "visits: 75",
            "exit 0",
            "exit 0",
            "exit 0");
  }

  @Test
  void detachingTheRecordInsteadOfTheMemoryEndsTheJob(@TempDir Path folder) throws IOException {
    String wrong =
        Files.readString(SOURCE).replace("detach(coarray.local)", "detach(coarray.addresses)");
    Path source = Files.writeString(folder.resolve("Coarrays.java"), wrong);
    Outcome outcome = Launch.jmca("run", "-n", 2, source).mca("mca_base_guard", true).run();
    outcome
        .assertStatus(69)
        .assertFailed(
            "MPI_ERR_RMA_ATTACH",
            "is not attached to the window 'coarrays'",
            "attached: 16 bytes at address 64, 64 bytes at address 192",
            "Image.deallocate(Coarrays.java:");
  }
}
