package org.jmca.itests.mpj;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shutdown hooks, halts and dying threads, at the end of a rank that Finalize has left open. */
class LastActsIT {
  @TempDir static Path classes;

  @BeforeAll
  static void compile() throws IOException {
    Programs.compile(Programs.OUR_JAR, classes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads", "--oversubscribe"})
  void aShutdownHookMayCallMpi(String mode) {
    for (String scene : new String[] {"hook", "hook and exit"}) {
      assertThat(job(2, scene, 0).options(mode).run().assertClean().lines())
          .containsExactly("sum 2", "sum 2");
    }
  }

  @Test
  void aHookThatFindsItsRankClosedFailsTheJob() {
    job(1, "late hook", 0).run().assertStatus(1).assertFailed("MPIException", "sumWhenClosed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads", "--oversubscribe"})
  void anErrorAfterFinalizeIsOnlyPrinted(String mode) {
    Outcome outcome = job(2, "error", 0).options(mode).run().assertStatus(0);
    assertThat(outcome.lines()).containsExactly("done", "done");
    assertThat(outcome.err()).contains("on rank 0", "on rank 1").doesNotContain("jmca:");
  }

  @Test
  void aProcessMayHaltAfterFinalize() {
    try (Running first = job(3, "halt", 0).mca("btl", "self,tcp").start();
        Running last = job(3, "halt", 2).options("--check").start()) {
      assertThat(first.await().assertClean().lines()).containsExactly("done", "done");
      assertThat(last.await().assertClean().lines()).containsExactly("done", "done");
    }
  }

  @Test
  void aBadHaltStillFailsTheJob() {
    try (Running status = job(2, "halt and fail", 1).start();
        Running soon = job(2, "halt too soon", 1).start();
        Running awaited = job(2, "halt while awaited", 0).start()) {
      status.await().assertStatus(3).assertFailed("rank 1", "after Finalize");
      soon.await().assertFailed("rank 1", "without calling Finalize");
      awaited.await().assertFailed("rank 1", "waits for rank 0, whose process has ended");
    }
  }

  private static Launch job(int ranks, String scene, int actor) {
    return Launch.jmca("run", "--api", "mpj", "-n", ranks, "-cp", classes)
        .args("LastActs", scene, actor);
  }
}
