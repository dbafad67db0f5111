package org.jmca.itests.osc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import mpi.Intracomm;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Manual;
import org.jmca.itests.ofi.Libfabrics;
import org.jmca.itests.osc.Exposed.Kind;
import org.jmca.junit.MpiTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One {@link Suite}, for both components and over each transport. */
class WindowsIT {
  /** The number of flavours that need no shared memory. */
  private static final int UNSHARED = Kind.values().length - 1;

  @Test
  void processesOfOneHost() {
    passes(job(3, "sm"), Kind.values().length);
  }

  @Test
  void messagesOverTcp() {
    passes(job(2, "pt2pt").mca("osc", "pt2pt").mca("btl", "tcp"), UNSHARED);
  }

  @ParameterizedTest
  @CsvSource({"tcp;ofi_rxm, BUFFER", "shm, ALLOCATED ARRAY"})
  void throughLibfabric(String provider, String flavours) {
    passes(
        job(2, "rdma")
            .args((Object[]) flavours.split(" "))
            .options(Libfabrics.options(provider))
            .mca("osc", "^sm"),
        flavours.split(" ", -1).length);
  }

  @Tag("soak")
  @ParameterizedTest
  @ValueSource(strings = {"tcp;ofi_rxm", "shm", "strict"})
  void everyFlavourThroughLibfabric(String provider) {
    passes(
        job(3, "rdma")
            .options(Libfabrics.options(provider))
            .mca("osc", "^sm")
            .limit(Duration.ofMinutes(10)),
        UNSHARED);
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

  private static Launch job(int ranks, String allocator) {
    return Cases.job(ranks, Suite.class, allocator);
  }

  private static void passes(Launch job, int flavours) {
    assertThat(job.mca("mca_base_guard", true).run().assertClean().lines())
        .containsExactly("passed " + flavours * Suite.cases().size());
  }
}
