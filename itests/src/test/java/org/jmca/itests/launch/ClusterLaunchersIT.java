package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.launch.ClusterLauncher.HYDRA;
import static org.jmca.itests.launch.ClusterLauncher.OPEN_MPI;
import static org.jmca.itests.launch.EndingsIT.pids;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Jobs under real Hydra and real Open MPI, and how they end. */
class ClusterLaunchersIT {
  @ParameterizedTest
  @EnumSource
  void twoProgramsFormOneJob(ClusterLauncher launcher) {
    Launch launch = launcher.job(1, Membership.class).args(":");
    assertThat(ClusterLauncher.withRanks(launch, 2, Membership.class).run().assertClean().lines())
        .containsExactlyInAnyOrder("0/3 app 0 word 42", "1/3 app 1 word 42", "2/3 app 1 word 42");
  }

  @ParameterizedTest
  @CsvSource({
    "HYDRA, return, 0, 1, rank 1 on \\S+ exited without calling Finalize",
    "HYDRA, exit-before-init, 0, 1, 'on \\S+, rank 1 exited without calling Init'",
    "HYDRA, all-throw, 0, 1, rank . on \\S+ had an uncaught exception .*everybody's mistake.*",
    "HYDRA, throw, 0, 1, rank 1 on \\S+ had an uncaught exception .*the culprit's mistake.*",
    "HYDRA_BY_PORT, abort, 7, 7, rank 1 on \\S+ called abort with code 7",
    "OPEN_MPI, abort, 7, 7, rank 1 on \\S+ called abort with code 7",
  })
  void aFailureGetsOneReport(
      ClusterLauncher launcher, String how, int code, int status, String report) {
    Launch job = launcher.job(2, Ending.class, how, code);
    // Until all ranks have met, none knows the folders of the others.
    Outcome outcome = (how.equals("exit-before-init") ? job.clearedByNextJob() : job).run();
    assertThat(outcome.assertStatus(status).err())
        .matches("(?s)jmca: " + report + "\n")
        .containsOnlyOnce("jmca:");
  }

  @ParameterizedTest
  @EnumSource
  void aSuccessorTakesOverTheLinkUnderTraffic(ClusterLauncher launcher, @TempDir Path folder)
      throws IOException {
    Path stop = folder.resolve("stop");
    swapLinkAndTransport(launcher.job(2, Churn.class, stop), launcher.ptl, stop);
  }

  /** Finalize then needs the successor for its fences. */
  static void swapLinkAndTransport(Launch churn, String ptl, Path stop) throws IOException {
    try (Running job = churn.env("JMCA_JOB_NAME", "live").start()) {
      job.awaitLines(Churn.RUNNING, 2);
      for (String component : List.of("ptl-" + ptl, "btl-sm")) {
        Path jar = Distribution.component(component);
        job.ctl("--job", "live", "update", jar);
      }
      Files.createFile(stop);
      assertThat(job.await().assertClean().lines()).filteredOn(Churn.FINALIZED::equals).hasSize(2);
    }
  }

  /** Open MPI notices this by itself only if another rank has called Init by then. */
  @Test
  void underOpenMpiARankThatLeavesAtOnceIsNamed() {
    Launch launch = OPEN_MPI.job(1, Hello.class).args(":", "-n", 1, "true").clearedByNextJob();
    launch.run().assertFailed("rank 1 exited without calling Init");
  }

  @Test
  void aFailedInitIsReportedOnceForAllRanks() {
    Outcome outcome = HYDRA.job(2, Hello.class).mca("btl", "absent").clearedByNextJob().run();
    assertThat(outcome.assertStatus(1).err()).hasLineCount(1).contains("the valid ones are");
  }

  @Test
  void controlCEndsAJobUnderHydra() {
    Launch launch = Launch.command("env", "--default-signal=INT", Needs.program("mpiexec.hydra"));
    ClusterLauncher.withRanks(launch, 2, Ending.class, "compute").clearedByNextJob();
    try (Running job = launch.start()) {
      pids(job, 2);
      job.signal("INT", job.process().pid());
      assertThat(job.await().assertFailed().err()).matches("jmca: rank . .* ended by SIGINT\n");
    }
  }

  @Test
  void initGivesUpOnARankThatNeverComes() {
    Launch launch = HYDRA.job(1, Hello.class).args(":", "-n", 1, "sleep", 600);
    launch.mca("ptl_pmi_init_timeout", 1).clearedByNextJob().run().assertFailed("Init in 1 s");
  }

  @ParameterizedTest
  @EnumSource(names = {"HYDRA", "OPEN_MPI"})
  void thePeersOfAKilledRankEndInSilence(ClusterLauncher launcher) {
    try (Running job = launcher.job(2, Ending.class, "wait").clearedByNextJob().start()) {
      job.signal("KILL", pids(job, 2)[1]);
      assertThat(job.await().assertFailed().err()).doesNotContain("jmca:", "Exception");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HYDRA", "OPEN_MPI"})
  void ranksEndByThemselvesWhenTheirLauncherIsKilled(ClusterLauncher launcher) {
    try (Running job = launcher.job(2, Ending.class, "compute").start()) {
      long parent = ProcessHandle.of(pids(job, 2)[0]).flatMap(ProcessHandle::parent).get().pid();
      job.signal("KILL", parent);
      job.await().assertFailed();
    }
  }

  @Test
  void withNoLibpmixTheRanksDoNotRunApart() {
    OPEN_MPI
        .job(2, Hello.class)
        .mca("ptl_pmix_library", "libabsent.so")
        .clearedByNextJob()
        .run()
        .assertFailed("needs the component ptl/pmix and libpmix");
  }
}
