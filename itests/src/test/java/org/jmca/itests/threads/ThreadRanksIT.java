package org.jmca.itests.threads;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import mpi.MPI;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.runtime.threads.Ranks;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code jmca run --threads}, and the same from a program. */
class ThreadRanksIT {
  @Test
  void eachRankHasItsOwnStaticsAndGetsObjectsOfItsOwnClasses() {
    assertThat(threads(3, "statics").run().assertClean().lines())
        .containsExactlyInAnyOrder("0: 1 1", "1: 1 1", "2: 1 1");
  }

  @Test
  void linesStayWholeAndAreTaggedAndOneRankReads() {
    String script =
        "echo typed | \"$0\" run --threads --tag-output --stdin 1 -n 2 -cp \"$1\" \"$2\" talk";
    Outcome outcome =
        Launch.command(
                "sh",
                "-c",
                script,
                Distribution.bin("jmca"),
                Distribution.TEST_CLASSES,
                Scenes.class.getName())
            .run()
            .assertStatus(0);
    assertThat(outcome.lines())
        .containsExactlyInAnyOrder("[1,0]<stdout>:rank 0 speaks", "[1,1]<stdout>:rank 1 speaks");
    assertThat(outcome.err().lines())
        .containsExactlyInAnyOrder("[1,0]<stderr>:read null", "[1,1]<stderr>:read typed");
  }

  @Test
  void aFailureThrowsInTheOthersAndARankThatComputesIsNamed() {
    Outcome outcome =
        threads(3, "throw")
            .run()
            .assertStatus(1)
            .assertFailed(
                "rank 0 threw java.lang.IllegalStateException: the first mistake",
                "Scenes.fail(",
                "rank 2 was still computing");
    assertThat(outcome.lines()).containsExactly("rank 1 caught " + MPI.ERR_PROC_ABORTED);
  }

  @ParameterizedTest
  @CsvSource({
    "7, 7, rank 0 exited with status 7",
    "0, 1, rank 0 ended without calling MPI.Finalize"
  })
  void anExitBeforeFinalizeFailsTheJob(String exit, int status, String told) {
    assertThat(threads(2, exit).run().assertStatus(status).err().lines())
        .containsExactly("jmca: " + told);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void anExitAfterFinalizeEndsThatRankAlone(int status) {
    assertThat(threads(2, "exit", status).run().assertStatus(status).out()).isEqualTo("last words");
  }

  @Test
  void theTimeLimitEndsTheJvm() {
    threads(2, "hang").options("--timeout", 2).run().assertStatus(110).assertFailed("time limit");
  }

  @Test
  void whatThreadsCannotDoIsRefused() {
    Launch.jmca("run", "--threads", "-n", 2, "true").run().assertFailed("not the executable true");
    threads(2, "statics").options("--timestamp-output").run().assertFailed("only --tag-output");
    Launch.jmca("run", "--threads", "-cp", ".", "Nothing").run().assertFailed("no class Nothing");
  }

  /** What an IDE does: a class path and no flags. */
  @Test
  void oneCallRunsAJobAndTheJvmOutlivesItsFailure() {
    String classPath =
        Distribution.HOME
            + "/lib/jmca-api.jar"
            + File.pathSeparator
            + Distribution.HOME
            + "/lib/*"
            + File.pathSeparator
            + Distribution.TEST_CLASSES;
    assertThat(
            Launch.command(Distribution.JAVA, "-cp", classPath, FromIde.class.getName())
                .run()
                .assertStatus(0)
                .lines())
        .containsExactlyInAnyOrder(
            "[1,0]<stdout>:0: 1 1",
            "[1,1]<stdout>:1: 1 1",
            "rank 1 caught " + MPI.ERR_PROC_ABORTED,
            "5: rank 0 exited with status 5");
  }

  @Test
  void everyWayToExitEndsOneRankAndARankWaitsForItsThreads() {
    assertThat(Launch.singleton(Departures.Host.class).run().assertClean().lines())
        .containsExactly(
            "a thread has finished",
            "a builder's thread has finished",
            "a subclass has finished",
            "the job has ended");
  }

  /** Runs a job that fails, and then one that does not. */
  public static final class FromIde {
    public static void main(String[] args) {
      try {
        Ranks.run(2, Scenes.class, "5");
      } catch (Ranks.JobFailedException e) {
        System.out.println(e.status() + ": " + e.getMessage());
      }
      Ranks.runTagged(2, Scenes.class, "statics");
    }
  }

  private static Launch threads(int ranks, Object... args) {
    return Launch.job(ranks, Scenes.class, args).options("--threads");
  }
}
