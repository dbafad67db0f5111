package org.jmca.itests.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Running;
import org.jmca.support.launch.JobFolders;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranks of one host that are kept apart, as by Apptainer or by a launcher's binding. */
class NamespacesIT {
  private static final String USER = "unshare -U -r";
  private static final String CONTAINER = "unshare -U -r -p -f --kill-child --mount-proc";
  private static final String OWN_SHM = "mount -t tmpfs none /dev/shm && exec \"$@\"";

  @BeforeAll
  static void needsNamespaces() {
    Needs.program("unshare");
    Launch probe = Launch.command((Object[]) CONTAINER.split(" ")).args("true");
    Needs.that(probe.run().status() == 0, "the right to make namespaces");
  }

  /** Each maps three bells, three inboxes, the lanes of coll/sm and the window. */
  @Test
  void ranksInAndOutOfContainersShareMemory() {
    Launch job = Launch.jmca("run", "-n", 1).mca("btl", "sm").optimised();
    rank(job).args(":", "-n", 1).args((Object[]) USER.split(" "));
    rank(job).args(":", "-n", 1).args((Object[]) CONTAINER.split(" "));
    rank(job.args("sh", "-c", OWN_SHM, "sh"));
    assertThat(job.run().assertClean().lines()).hasSize(3).containsOnly("group of 3 maps 8");
  }

  @Test
  void ranksThatCannotShareMemoryAreNotGrouped() {
    Launch job = Launch.jmca("run", "-n", 2).optimised().args((Object[]) USER.split(" "));
    job.args(Distribution.JAVA)
        .args("--illegal-native-access=deny", "-Djmca.home=" + Distribution.HOME, "-cp")
        .args(
            Distribution.HOME
                + "/lib/jmca-api.jar:"
                + Distribution.HOME
                + "/lib/*:"
                + Distribution.TEST_CLASSES)
        .args(Neighbours.class.getName());
    assertThat(job.run().assertStatus(0).lines())
        .hasSize(2)
        .allMatch(line -> line.startsWith("group of 1"));
  }

  /** Both ranks have the process id 1. */
  @Test
  void aKilledJobLeavesNothingThatTheNextDoesNotClear() throws IOException {
    Launch launch = Launch.command(Needs.program("mpiexec.hydra"), "-n", 2).clearedByNextJob();
    try (Running job = rank(launch.args((Object[]) CONTAINER.split(" "))).args("wait").start()) {
      job.awaitLines("group of 2", 2);
      JobFolders folders = JobFolders.open(Map.of(JobFolders.TMPDIR_VARIABLE, "" + job.tmp()));
      folders.enter("other").close();
      assertThat(folders.running()).hasSize(1);

      ProcessHandle victim =
          job.processes().stream()
              .filter(process -> process.info().command().orElse("").endsWith("/java"))
              .findAny()
              .orElseThrow();
      List<String> mapped = Files.readAllLines(Path.of("/proc/" + victim.pid() + "/maps"));
      assertThat(mapped)
          .filteredOn(line -> line.contains("/dev/shm/"))
          .isNotEmpty()
          .allMatch(line -> line.endsWith("(deleted)"));
      job.signal("KILL", victim.pid());
      job.await().assertFailed();
    }
  }

  @ParameterizedTest
  @CsvSource({"1, spins", "0, yields its core"})
  void boundRanksSpinUnlessTheyShareACore(int second, String habit) throws IOException {
    String status = Files.readString(Path.of("/proc/self/status"));
    Needs.that(
        status.contains("Cpus_allowed_list:\t0-") && Runtime.getRuntime().availableProcessors() > 1,
        "the processors 0 and 1");
    Launch job = Launch.jmca("run", "-n", 1, "taskset", "-c", 0).optimised();
    rank(rank(job).args(":", "-n", 1, "taskset", "-c", second)).mca("mpi_base_verbose", 10);
    assertThat(job.run().assertStatus(0).err())
        .contains("rank 0 " + habit + " while", "rank 1 " + habit + " while");
  }

  private static Launch rank(Launch launcher) {
    return launcher.args(
        Distribution.bin("jmca"),
        "java",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        Distribution.TEST_CLASSES,
        Neighbours.class.getName());
  }
}
