package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.launch.ClusterLauncher.HYDRA;
import static org.jmca.itests.launch.ClusterLauncher.OPEN_MPI;
import static org.jmca.itests.launch.EndingsIT.pids;

import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.Test;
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
    Outcome outcome = launcher.job(2, Ending.class, how, code).clearedByNextJob().run();
    assertThat(outcome.assertStatus(status).err())
        .matches("(?s)jmca: " + report + "\n")
        .containsOnlyOnce("jmca:");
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
