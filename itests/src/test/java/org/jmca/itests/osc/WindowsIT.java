package org.jmca.itests.osc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import mpi.Intracomm;
import org.assertj.core.api.Assertions;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Manual;
import org.jmca.itests.ofi.Libfabrics;
import org.jmca.junit.MpiTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One {@link Suite}, for both components and over each transport. */
class WindowsIT {
  @Test
  void processesOfOneHost() throws URISyntaxException {
    passes(job(3, "sm"));
  }

  @Test
  void messagesOverTcp() throws URISyntaxException {
    passes(job(2, "pt2pt").mca("osc", "pt2pt").mca("btl", "tcp"));
  }

  @ParameterizedTest
  @CsvSource({"tcp;ofi_rxm, BUFFER", "shm, ALLOCATED ARRAY"})
  void throughLibfabric(String provider, String flavours) throws URISyntaxException {
    passes(
        job(2, "rdma")
            .args((Object[]) flavours.split(" "))
            .options(Libfabrics.options(provider))
            .mca("osc", "^sm"));
  }

  @Tag("soak")
  @ParameterizedTest
  @ValueSource(strings = {"tcp;ofi_rxm", "shm", "strict"})
  void everyFlavourThroughLibfabric(String provider) throws URISyntaxException {
    passes(
        job(3, "rdma")
            .options(Libfabrics.options(provider))
            .mca("osc", "^sm")
            .limit(Duration.ofMinutes(10)));
  }

  @MpiTest(
      ranks = 2,
      mca = {
        "osc=pt2pt",
        "btl=sm",
        "btl_sm_max_send_size=64",
        "btl_self_max_send_size=64",
        "mca_base_guard=true"
      },
      timeoutSeconds = 240)
  void messagesInTheShortestFragments(Intracomm world) throws Exception {
    Suite.run(world, "pt2pt");
  }

  @MpiTest(
      ranks = {1, 5},
      timeoutSeconds = 240)
  void threads(Intracomm world) throws Exception {
    Suite.run(world, "sm");
  }

  @Test
  void theManualsProgramRuns(@TempDir Path folder) throws IOException {
    Path source = folder.resolve("Tickets.java");
    Files.writeString(source, Manual.blocks("windows.md", "java").getFirst());
    assertThat(Launch.jmca("run", "-n", 2, source).run().assertClean().lines())
        .containsExactlyInAnyOrder("ticket 0", "ticket 1");
  }

  private static Launch job(int ranks, String allocator) throws URISyntaxException {
    Path assertj =
        Path.of(Assertions.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    String classPath = Distribution.TEST_CLASSES + File.pathSeparator + assertj;
    return Launch.jmca("run", "-n", ranks, "-cp", classPath, Suite.class.getName(), allocator);
  }

  private static void passes(Launch job) {
    assertThat(job.mca("mca_base_guard", true).run().assertClean().lines())
        .containsExactly("passed " + Suite.cases().size());
  }
}
