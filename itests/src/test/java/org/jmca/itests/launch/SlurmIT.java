package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs under a real srun, in the cluster that {@code .ci/slurm} starts. */
@Tag("soak")
@Tag("slurm")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SlurmIT {
  private Running cluster;
  private Object[] intoCluster;

  @BeforeAll
  void startCluster() {
    Launch script = Launch.command(Distribution.CHECKOUT.resolve(".ci/slurm"));
    cluster = script.limit(Duration.ofMinutes(20)).start();
    intoCluster = cluster.awaitLines("nsenter", 1).getFirst().split(" ");
  }

  @AfterAll
  void stopCluster() {
    try (Running stopping = cluster) {
      stopping.await().assertStatus(0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pmi2", "pmix"})
  void tasksFormOneJob(String plugin) {
    assertThat(srun(plugin, 3, Membership.class).run().assertClean().lines())
        .containsExactlyInAnyOrder("0/3 app 0 word 42", "1/3 app 0 word 42", "2/3 app 0 word 42");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pmi2", "pmix"})
  void anAbortEndsTheStepWithOneReport(String plugin) {
    Outcome outcome = srun(plugin, 2, Ending.class, "abort", 7).clearedByNextJob().run();
    assertThat(outcome.assertFailed("called abort with code 7").err()).containsOnlyOnce("jmca:");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pmi2", "pmix"})
  void aRankThatSkipsFinalizeEndsTheStep(String plugin) {
    srun(plugin, 2, Ending.class, "return").clearedByNextJob().run().assertFailed("rank 1 on ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pmi2", "pmix"})
  void aKilledRankEndsTheStep(String plugin) {
    try (Running job = srun(plugin, 2, Ending.class, "wait").clearedByNextJob().start()) {
      job.signal("KILL", EndingsIT.pids(job, 2)[1]);
      job.await().assertFailed();
    }
  }

  @ParameterizedTest
  @CsvSource({"pmi2, pmi", "pmix, pmix"})
  void aSuccessorTakesOverTheLink(String plugin, String ptl, @TempDir Path folder)
      throws IOException {
    Path stop = folder.resolve("stop");
    ClusterLaunchersIT.swapLinkAndTransport(srun(plugin, 2, Churn.class, stop), ptl, stop);
  }

  @Test
  void withNoPluginTheErrorNamesTheFlag() {
    srun("none", 2, Hello.class).clearedByNextJob().run().assertFailed("srun --mpi=pmi2");
  }

  @Test
  void aLoneJvmInABatchScriptRuns(@TempDir Path folder) throws IOException {
    Path out = folder.resolve("out");
    String script =
        "%s java -cp %s %s"
            .formatted(
                Distribution.bin("jmca"), Distribution.TEST_CLASSES, Membership.class.getName());
    Launch.command(intoCluster)
        .args("sbatch", "--quiet", "--wait", "-n", 4, "-o", out, "--wrap", script)
        .run()
        .assertClean();
    assertThat(out).hasContent("0/1 app 0 word 42");
  }

  @ParameterizedTest
  @CsvSource({
    "srun --mpi=pmi2 --ntasks=1 mpirun.openmpi --allow-run-as-root --oversubscribe",
    "mpirun.openmpi --allow-run-as-root -n 1 srun --mpi=pmi2",
    "mpiexec.hydra -n 1 srun --mpi=pmix",
  })
  void theInnermostLauncherWins(String launchers) {
    Launch nested = nested(launchers);
    assertThat(ClusterLauncher.withRanks(nested, 2, Membership.class).run().assertStatus(0).lines())
        .containsExactlyInAnyOrder("0/2 app 0 word 42", "1/2 app 0 word 42");
  }

  @Test
  void tasksWithNoPluginDoNotShareAnOuterLaunchersLink() {
    Launch nested = nested("mpirun.openmpi --allow-run-as-root -n 1 srun --mpi=none");
    ClusterLauncher.withRanks(nested, 2, Hello.class)
        .clearedByNextJob()
        .run()
        .assertFailed("srun --mpi=pmi2");
  }

  @Test
  void mpirunInAnAllocationStartsItsHostsThroughSrun() {
    String script =
        "echo $(hostname -s) ${SLURM_STEP_ID:-batch} $SLURM_CPUS_PER_TASK $(wc -c); exec java -cp $0 $1";
    try (Running job =
        allocation(
                "--stdin",
                3,
                "sh",
                "-c",
                script,
                Distribution.TEST_CLASSES,
                Membership.class.getName())
            .start()) {
      job.type("no line end");
      assertThat(job.await().assertClean().lines())
          .hasSize(8)
          .contains("zulu 0 2 0", "zulu 0 2 11", "0/4 app 0 word 42", "3/4 app 0 word 42");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rank", "launcher"})
  void aDeathInAnAllocationEndsTheJobOnBothNodes(String victim) {
    try (Running job =
        allocation("-cp", Distribution.TEST_CLASSES, Ending.class.getName(), "wait").start()) {
      long[] ranks = EndingsIT.pids(job, 4);
      job.signal(
          "KILL",
          victim.equals("rank")
              ? ranks[3]
              : ProcessHandle.of(ranks[0]).flatMap(ProcessHandle::parent).orElseThrow().pid());
      Outcome outcome = job.await(); // Nothing may be left. salloc hides the launcher's own signal.
      if (victim.equals("rank")) {
        outcome.assertStatus(137).assertFailed("rank 3 on zulu");
      }
    }
  }

  private Launch allocation(Object... mpirun) {
    return Launch.command(intoCluster)
        .args(
            "salloc", "--quiet", "-p", "both", "-N", 2, "--ntasks-per-node=2", "--cpus-per-task=2")
        .args(Distribution.bin("mpirun"))
        .args(mpirun);
  }

  private Launch nested(String launchers) {
    return Launch.command(intoCluster)
        .args((Object[]) launchers.split(" "))
        .env("OMPI_MCA_oob_tcp_if_include", "lo");
  }

  private Launch srun(String plugin, int ranks, Class<?> main, Object... args) {
    Launch srun = Launch.command(intoCluster).args("srun", "--quiet", "--mpi=" + plugin);
    return ClusterLauncher.withRanks(srun.args("--kill-on-bad-exit"), ranks, main, args);
  }
}
