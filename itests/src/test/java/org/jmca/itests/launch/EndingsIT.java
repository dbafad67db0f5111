package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** However a job ends: one report, a telling status, and nothing left, which the harness checks. */
class EndingsIT {
  @ParameterizedTest
  @CsvSource({
    "return, 0, 1, exited with status 0 without calling Finalize",
    "exit, 3, 3, exited with status 3 without calling Finalize",
    "exit-before-init, 0, 1, exited without calling Init",
    "abort, 300, 44, 300",
    "abort, 0, 0, abort",
    "after-finalize, 0, 5, exited with status 5 after Finalize"
  })
  void aRankThatLeavesIsNamed(String how, int code, int status, String told) {
    Outcome outcome = Launch.job(2, Ending.class, how, code).run().assertStatus(status);
    assertThat(outcome.err())
        .startsWith("jmca: rank 1 on ")
        .contains(told)
        .containsOnlyOnce("jmca:");
  }

  @Test
  void anUncaughtExceptionEndsTheJobDespiteALivePool() {
    Outcome outcome = Launch.job(2, Ending.class, "throw").run().assertStatus(1);
    assertThat(outcome.err())
        .startsWith("jmca: rank 1 on ")
        .containsOnlyOnce("IllegalStateException: the culprit's mistake")
        .containsOnlyOnce("Ending.end(Ending.java:");
  }

  @Test
  void aProgramsOwnHandlerRunsAndTheJobStillEnds() {
    Outcome outcome = Launch.singleton(Ending.class, "throw-past-handler").run().assertStatus(1);
    assertThat(outcome.lines()).containsExactly("handler ran");
    assertThat(outcome.err()).startsWith("jmca: rank 0").containsOnlyOnce("the culprit's mistake");
  }

  @Test
  void anUncaughtExceptionInAWorkerEndsTheJob() {
    Launch.job(2, Ending.class, "worker-throws")
        .run()
        .assertFailed("rank 1 on ", "thread \"worker\"", "the worker's mistake");
  }

  @Test
  void theSameMistakeOnEveryRankIsReportedOnce() {
    Outcome outcome = Launch.job(3, Ending.class, "all-throw").run().assertStatus(1);
    assertThat(outcome.err()).containsOnlyOnce("everybody's mistake").containsOnlyOnce("jmca:");
  }

  @Test
  void aKilledRankIsNamedAndItsPeersAreNot() {
    try (Running job = Launch.job(3, Ending.class, "wait").start()) {
      long victim = pids(job, 3)[1];
      job.signal("KILL", victim);
      assertThat(job.await().assertStatus(137).err())
          .matches("jmca: rank 1 on \\S+ \\(pid " + victim + "\\) was killed by signal 9 .*\n");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"compute", "compute-before-init"})
  void aKilledLauncherLeavesNothing(String how) {
    try (Running job = Launch.job(2, Ending.class, how).start()) {
      pids(job, 2);
      job.signal("KILL", job.process().pid());
      job.await().assertStatus(137);
    }
  }

  @Test
  void ranksEndByThemselvesWhenTheLauncherAndItsKeeperAreKilled() {
    try (Running job = Launch.job(2, Ending.class, "compute").start()) {
      pids(job, 2);
      long keeper =
          job.process()
              .children()
              .filter(child -> !child.info().command().orElseThrow().endsWith("java"))
              .findFirst()
              .orElseThrow()
              .pid();
      job.signal("KILL", keeper, job.process().pid());
      job.await().assertStatus(137);
    }
  }

  @Test
  void aKilledLauncherTakesTheRanksChildrenWithIt() {
    Launch script = Launch.jmca("run", "-n", 2, "sh", "-c", "sleep 600 & echo started; wait");
    try (Running job = script.start()) {
      job.awaitLines("started", 2);
      job.signal("KILL", job.process().pid());
      job.await().assertStatus(137);
    }
  }

  /** A terminal sends the signal to the ranks too. A shell's background job would ignore it. */
  @Test
  void controlCEndsEvenRanksWhoseShutdownHooksHang() {
    Launch launch =
        Launch.command("env", "--default-signal=INT", Distribution.bin("mpirun"), "-n", 2)
            .args("-cp", Distribution.TEST_CLASSES, Ending.class.getName(), "stubborn");
    try (Running job = launch.start()) {
      long[] ranks = pids(job, 2);
      job.signal("INT", job.process().pid(), ranks[0], ranks[1]);
      assertThat(job.await().assertStatus(1).err())
          .isEqualTo("jmca: the job was interrupted by SIGINT\n");
    }
  }

  @Test
  void aClosedPipeEndsTheJobQuietly() {
    Outcome outcome =
        Launch.command("sh", "-c", "{ \"$@\"; echo $? >&2; } | head -n 3", "sh")
            .args(Distribution.bin("jmca"), "run", "-n", 2, "-cp", Distribution.TEST_CLASSES)
            .args(Ending.class.getName(), "chatter")
            .run();
    assertThat(outcome.lines()).hasSize(3).allMatch(line -> line.matches("rank . has more to say"));
    assertThat(outcome.err()).isEqualTo("141\n");
  }

  @Test
  void theTimeLimitShowsWhereEachRankIs() {
    Outcome outcome =
        Launch.job(2, Ending.class, "wait")
            .options("--timeout", 6, "--get-stack-traces")
            .run()
            .assertStatus(110);
    assertThat(outcome.err())
        .containsSubsequence(
            "time limit of 6 s", "rank 0 on", "Ending.main(", "rank 1 on", "Ending.main(");
  }

  @Test
  void aScriptThatOutlivesItsJvmDoesNotHideItsEnd() {
    Launch.jmca("run", "-n", 2, "sh", "-c", "\"$@\"; sleep 600", "sh", Distribution.bin("jmca"))
        .args("java", "-cp", Distribution.TEST_CLASSES, Ending.class.getName(), "return")
        .run()
        .assertFailed("rank 1 on ", "left the job without calling Finalize");
  }

  @Test
  void aSingletonThatSkipsFinalizeLeavesNoFolder() {
    Launch.singleton(Ending.class, "exit", 4).run().assertStatus(4);
  }

  static long[] pids(Running job, int size) {
    List<String> lines = job.awaitLines(Ending.READY, size);
    return lines.stream().sorted().mapToLong(line -> Long.parseLong(line.split(" ")[2])).toArray();
  }
}
