package org.jmca.itests.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Manual;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.jmca.itests.ofi.Libfabrics;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs of {@code --with-ft ulfm} that lose ranks. */
class FaultToleranceIT {
  private static final String LOST =
      "jmca: rank \\d+ on .* was killed by signal 9 \\(SIGKILL\\); the job goes on without it";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"--mca btl self,sm", "--mca btl self,tcp --mca coll ^sm --check"})
  void callsThatNeedADeadRankFailAndTheRestGoOn(String options) {
    Launch job =
        tolerant(
            9,
            MessageScenes.class,
            "revocation",
            "revokedMidway",
            "collectives",
            "messages",
            "absentees",
            "twoGroups",
            "revokerDies",
            "windowsAndFiles",
            "nothingIsLeftOver");

    assertSurvived(job.options((Object[]) options.split(" ", -1)).run(), 3, 6);
  }

  @Tag("soak")
  @ParameterizedTest
  @ValueSource(strings = {"tcp;ofi_rxm", "shm"})
  void theSameOverLibfabric(String provider) {
    callsThatNeedADeadRankFailAndTheRestGoOn(
        Stream.of(Libfabrics.options(provider))
            .map(String::valueOf)
            .collect(Collectors.joining(" ")));
  }

  @Test
  void withoutTheFlagRevokeAndAgreeWorkAndADeathEndsTheJob() {
    Outcome outcome =
        Cases.job(3, MessageScenes.class, "revocation", "absentees").run().assertStatus(137);

    assertThat(outcome.err()).matches("jmca: rank 2 on .* was killed by signal 9 \\(SIGKILL\\)\n");
  }

  @Test
  void aSendRecvThatItsSessionEndsWithdrawsItsSend() {
    tolerant(2, ClosedInExchange.class).run().assertClean();
  }

  @Test
  void thePoolRunsTheTasksOfDeadWorkersAgain() {
    assertSurvived(
        tolerant(5, PoolScenes.class, "aWorkerDiesInAMap", "aTaskKillsItsWorkers", "rankZeroDies")
            .run(),
        1,
        4);
    assertSurvived(tolerant(2, PoolScenes.class, "allWorkersDie").run(), 1, 1);
  }

  @Test
  void howeverARankGoesTheLauncherNamesItOnce() {
    Outcome outcome = tolerant(6, Endings.class, "many").run().assertStatus(0);

    assertThat(outcome.lines()).containsExactly(Survival.DONE);
    assertThat(outcome.err()).containsOnlyOnce("IllegalStateException: a bug");
    assertThat(outcome.err().lines().filter(line -> line.endsWith("goes on without it")).sorted())
        .satisfiesExactly(
            line -> assertThat(line).contains("rank 0 ", "status 1 without calling Finalize"),
            line -> assertThat(line).contains("rank 1 ", "status 3 without calling Finalize"),
            line -> assertThat(line).contains("rank 2 ", "status 0 without calling Finalize"),
            line -> assertThat(line).contains("rank 3 ", "SIGKILL"),
            line -> assertThat(line).contains("rank 4 ", "SIGKILL"));
  }

  @ParameterizedTest
  @CsvSource({
    "all, 137, no rank has survived",
    "fatal, 75, MPI_ERR_PROC_FAILED",
    "abort, 5, called abort with code 5",
    "status, 255, exited with status 255 after Finalize"
  })
  void theJobStillFails(String ending, int status, String told) {
    tolerant(2, Endings.class, ending).run().assertStatus(status).assertFailed(told);
  }

  @Test
  void whatCannotSurviveIsRefused() {
    tolerant(2, Endings.class, "abort")
        .options("--threads")
        .run()
        .assertFailed("leave --threads out");
    Launch.jmca("run", "--with-ft", "maybe", "true").run().assertFailed("takes ulfm or no");
    Cases.job(2, Endings.class, "abort")
        .options("--threads")
        .mca("mpi_ft_enable", true)
        .run()
        .assertFailed("cannot go on without a rank");
    tolerant(2, Endings.class, "abort")
        .mca("coll", "^ftagree")
        .run()
        .assertFailed("needs coll/ftagree");
  }

  @Test
  void survivorsSpawnReplacementsThatOutliveTheirSpawners() {
    Outcome outcome = tolerant(3, Replacements.class, 0, "finalize").run().assertStatus(0);

    assertThat(outcome.lines())
        .containsExactlyInAnyOrder(
            "born in round 1, the sum is 6",
            "born in round 2, the sum is 6",
            "born in round 3, the sum is 6");
    assertThat(outcome.err().lines()).hasSize(3).allMatch(line -> line.matches(LOST));
  }

  @Test
  void anAbortInAReplacementEndsAll() {
    tolerant(3, Replacements.class, 1, "abort").run().assertStatus(9);
  }

  @Test
  void toolsAndSwapsGoOnWithoutRankZeroAndAPausedRankIsNotLost() throws Exception {
    Object[] impatient = {
      "--mca", "btl_tcp_handshake_timeout", 1, "--report", folder.resolve("job.html")
    };
    try (RoundsJob job = RoundsJob.of(4, folder.resolve("stop"), 1, impatient)) {
      Running running = job.running;
      running.ctl("set", "coll_tuned_allreduce_algorithm", "ring");
      job.kill(0);
      job.awaitShrunk(3);

      assertThat(running.ctl("status"))
          .containsPattern("(?m)^ +0 .*has been lost")
          .containsPattern("(?m)^ +3 +\\d");
      assertThat(running.ctl("stop", "btl/sm")).isEqualTo("stopped btl/sm\n");
      running.ctl("update", Distribution.component("pml/ob1"));
      running.ctl("update", Distribution.component("coll/ftagree"));
      running.jmca("ctl", "stop", "coll/ftagree").run().assertFailed("must stay with coll/ftagree");
      running.signal("STOP", job.pid(3));
      job.kill(1);
      Thread.sleep(2500); // Longer than any wait after which a broken link is reported.
      running.signal("CONT", job.pid(3));
      job.awaitShrunk(2);
      assertThat(running.ctl("start", "btl/sm")).isEqualTo("started btl/sm\n");
      assertThat(running.ctl("list")).containsPattern("pml/ob1 +\\S+ +open +ranks 2-3");

      assertThat(job.finish(2).assertStatus(0).err().lines())
          .hasSize(2)
          .allMatch(line -> line.matches(LOST));
      assertThat(folder.resolve("job.html")).isNotEmptyFile();
    }
  }

  /** Hydra kills all ranks if one dies of a signal, so a shell stands between. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "mpiexec.hydra -disable-auto-cleanup",
        "mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --enable-recovery"
      })
  void underAnotherLauncherTheRanksWatchEachOther(String launcher) throws Exception {
    List<String> words = List.of(launcher.split(" ", -1));
    Launch start =
        Launch.command(Needs.program(words.getFirst()))
            .args(words.subList(1, words.size()).toArray())
            .args("-n", 4, "sh", "-c", "trap : USR1; \"$@\"; exit", "sh")
            .args(
                Distribution.bin("jmca"),
                "java",
                "-cp",
                Distribution.TEST_CLASSES,
                Rounds.class.getName())
            .mca("mpi_ft_enable", true)
            .clearedByNextJob();
    try (RoundsJob job = new RoundsJob(4, folder.resolve("stop"), 1, start::args)) {
      job.kill(0);
      job.kill(1);
      job.awaitShrunk(2);

      // Rank 1 may die between giving the first warning and noting that it has.
      assertThat(job.finish(2).err())
          .contains("rank 0 has been lost")
          .containsOnlyOnce("rank 1 has been lost");
    }
  }

  @Test
  void theNextRankFindsADeadlock() {
    tolerant(3, ForgottenRevoke.class)
        .run()
        .assertFailed("deadlock", "an agreement on MPI_COMM_WORLD", "ForgottenRevoke.java");
  }

  @Test
  void theManualsProgramRuns() throws IOException {
    Manual.saveClasses("fault-tolerance.md", folder);
    Outcome outcome =
        Launch.jmca("run", "--with-ft", "ulfm", "-n", 4, folder.resolve("Steps.java")).run();

    assertThat(outcome.assertStatus(0).out())
        .isEqualTo(Manual.blocks("fault-tolerance.md", "text").getFirst());
  }

  @Test
  void theHeatSolverLosesARankAndEqualsTheSerialResult() {
    Path example = Distribution.CHECKOUT.resolve("examples/SurvivingHeat.java");
    Outcome outcome =
        Launch.jmca("run", "--with-ft", "ulfm", "-n", 4, example, 64, 400).run().assertStatus(0);

    assertThat(outcome.out()).contains("3 ranks go on from step 200", "equals the serial one");
    assertThat(outcome.err().lines()).hasSize(1);
  }

  private static Launch tolerant(int ranks, Class<?> main, Object... args) {
    return Cases.job(ranks, main, args).options("--with-ft", "ulfm");
  }

  private static void assertSurvived(Outcome outcome, int survivors, int lost) {
    outcome.assertStatus(0);
    assertThat(outcome.lines()).as("%s", outcome).hasSize(survivors).containsOnly(Survival.DONE);
    assertThat(outcome.err().lines())
        .as("%s", outcome)
        .hasSize(lost)
        .allMatch(line -> line.matches(LOST));
  }
}
