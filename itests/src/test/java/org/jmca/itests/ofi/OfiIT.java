package org.jmca.itests.ofi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.FilenameFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.jmca.itests.launch.Churn;
import org.jmca.itests.launch.Hello;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Jobs over btl/ofi. The suites of messages, collectives and windows have their own runs over it.
 */
class OfiIT {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> inNativeMemory() {
    return Stream.of("tcp;ofi_rxm", "shm", "strict")
        .flatMap(provider -> Cases.of(NativeCases.class).on(2, Libfabrics.options(provider)));
  }

  @Test
  void trafficMovesFromTcpAndBackWhileAWindowKeepsItsTransport() throws IOException {
    Path stop = folder.resolve("stop");
    Launch launch =
        Launch.job(2, Traffic.class, stop)
            .mca("btl", "self,tcp")
            .mca("btl_ofi_provider_include", "tcp;ofi_rxm")
            .mca("btl_ofi_library", Libfabrics.library("tcp"));
    try (Running job = launch.start()) {
      long pid = pids(job)[0];
      assertThat(Files.readString(Path.of("/proc/" + pid + "/maps"))).doesNotContain("libfabric");

      assertThat(job.ctl("start", "btl/ofi")).isEqualTo("started btl/ofi\n");
      assertThat(job.ctl("list")).contains("btl/ofi", "exclusivity 1000");
      Files.createFile(folder.resolve("window"));
      assertThat(job.awaitLines(Traffic.WINDOW, 2)).containsOnly(Traffic.WINDOW + "rdma");
      job.ctl("update", Distribution.component("btl/ofi"));
      job.ctl("update", Distribution.component("pml/ob1"));
      job.ctl("stop", "btl/ofi");
      assertThat(job.ctl("list"))
          .containsPattern("btl/ofi +\\S+ +draining")
          .doesNotContain("exclusivity 1000");
      Files.createFile(stop);
      job.await().assertClean();
    }
  }

  @Test
  void windowsEndInOrderWithoutBeingFreed() {
    Cases.job(2, Leaving.class)
        .mca("btl", "ofi,tcp")
        .mca("coll", "^sm") // Its barrier could overtake the news that a member has left.
        .mca("osc", "^sm")
        .mca("btl_ofi_provider_include", "tcp;ofi_rxm")
        .mca("btl_ofi_library", Libfabrics.library("tcp"))
        .withNothingLinked()
        .limit(Duration.ofMinutes(1))
        .run()
        .assertClean();
  }

  @Test
  void aPeerThatCannotBeReachedIsNamed() {
    Launch.job(2, Churn.class, folder.resolve("stop"))
        .options(Libfabrics.options("strict"))
        .env("STRICT_SENDS", 50)
        .run()
        .assertFailed(
            "cannot reach rank", "through libfabric's tcp;ofi_rxm on lo: Connection reset by peer");
  }

  @Test
  void aDeadPeerIsNamed() {
    try (Running job =
        Launch.job(2, Traffic.class, folder.resolve("stop"))
            .options(Libfabrics.options("tcp;ofi_rxm"))
            .start()) {
      job.signal("KILL", pids(job)[1]);

      assertThat(job.await().assertStatus(137).err())
          .matches("jmca: rank 1 on .* was killed by signal 9 .*\n");
    }
  }

  @Test
  void killedRanksLeaveNoFileOfTheProviderShm() {
    try (Running job =
        Launch.job(2, Traffic.class, folder.resolve("stop"))
            .options(Libfabrics.options("shm"))
            .start()) {
      long[] pids = pids(job);
      FilenameFilter ofRanks = (_, name) -> name.matches("(" + pids[0] + "|" + pids[1] + "):.*");
      assertThat(new File("/dev/shm").list(ofRanks)).hasSize(2);
      job.signal("KILL", pids);
      job.await().assertStatus(137);
      assertThat(new File("/dev/shm").list(ofRanks)).isEmpty();
    }
  }

  @Test
  void withNoLibraryOrProviderItDeclinesWithTheReason() {
    Outcome outcome =
        Launch.job(2, Hello.class)
            .mca("btl", "self,ofi,tcp")
            .mca("btl_ofi_library", "libnone.so")
            .run();
    assertThat(outcome.assertStatus(0).err()).containsOnlyOnce("cannot load libnone.so");

    assertThat(info().mca("btl_ofi_provider_include", "verbs").run().assertClean().out())
        .containsPattern("has no provider that its parameters allow; it has .*shm");
    assertThat(info().mca("btl_ofi_provider_exclude", "tcp").run().assertClean().out())
        .containsPattern(
            "used only if the btl list .*\n +libfabric \\d\\.\\d+ has the providers .*shm")
        .doesNotContain("tcp;ofi_rxm");
  }

  private static Launch info() {
    return Launch.jmca("info").mca("btl_ofi_library", Libfabrics.library("tcp"));
  }

  private static long[] pids(Running job) {
    return job.awaitLines(Traffic.RUNNING, 2).stream()
        .sorted()
        .mapToLong(line -> Long.parseLong(line.split(" ", -1)[2]))
        .toArray();
  }
}
