package org.jmca.itests.ending;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.launch.ClusterLauncher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which deaths of a thread end a job, a full heap among them. */
class UncaughtIT {
  private static final String SMALL_HEAP = "-Xmx24m";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anExceptionInAThreadThatNeverCalledMpiIsOnlyPrinted(boolean threads) {
    Outcome outcome = job(threads, "harmless").run().assertStatus(0);
    assertThat(outcome.lines()).containsExactly("its own handler ran", "the default ran");
    assertThat(outcome.err())
        .startsWith("Exception in thread \"side\" java.lang.IllegalStateException: the mistake")
        .containsOnlyOnce("in a virtual thread")
        .containsOnlyOnce("in a pool")
        .doesNotContain("jmca:", "unprinted", "of rank");
  }

  @ParameterizedTest
  @CsvSource({
    "false, error",
    "false, common-caller",
    "false, past-handler",
    "true, virtual-error",
    "true, virtual-caller",
    "true, past-handler"
  })
  void anErrorOrTheDeathOfAThreadThatCalledMpiEndsTheJob(boolean threads, String how) {
    Outcome outcome = job(threads, how).run().assertStatus(1);
    assertThat(outcome.err()).startsWith("jmca: rank 0 ").containsOnlyOnce("the mistake");
    assertThat(outcome.out()).isEqualTo(how.equals("past-handler") ? "handler ran\n" : "");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anErrorAfterFinalizeIsOnlyPrinted(boolean threads) {
    Outcome outcome = job(threads, "after-finalize").run().assertStatus(0);
    assertThat(outcome.lines()).containsExactly("done", "done");
    assertThat(outcome.err()).contains("AssertionError: the mistake").doesNotContain("jmca:");
  }

  @Test
  void theRuleHoldsForMpjExpressToo(@TempDir Path folder) throws IOException {
    String source =
        """
        import mpi.MPI;
        public class Dies {
          public static void main(String[] args) throws Exception {
            MPI.Init(args);
            Thread side = new Thread(() -> Integer.parseInt("harmless"));
            side.start();
            side.join();
            new Thread(() -> Integer.parseInt("fatal" + MPI.COMM_WORLD.Rank()), "caller").start();
            Thread.currentThread().join();
          }
        }
        """;
    Path file = Files.writeString(folder.resolve("Dies.java"), source);
    assertThat(Launch.jmca("run", "--api", "mpj", "-n", 1, file).run().assertStatus(1).err())
        .containsSubsequence("harmless", "jmca: rank 0", "thread \"caller\"", "fatal0");
  }

  @ParameterizedTest
  @CsvSource({"false, worker-fills", "false, no-room", "true, worker-fills", "true, no-room"})
  void aFullHeapEndsTheJobAndIsNamed(boolean threads, String how) {
    assertThat(job(threads, how).options("-J" + SMALL_HEAP).run().assertStatus(1).err())
        .containsPattern("(?m)^jmca: (rank 0|the ranks) .*(ran out of memory|OutOfMemoryError)");
  }

  @Test
  void aFullHeapEndsTheJobUnderOtherLaunchers() {
    for (ClusterLauncher launcher :
        new ClusterLauncher[] {ClusterLauncher.HYDRA, ClusterLauncher.OPEN_MPI}) {
      launcher
          .job(2, Deaths.class, "worker-fills")
          .env("JAVA_TOOL_OPTIONS", SMALL_HEAP)
          .clearedByNextJob()
          .run()
          .assertFailed("jmca: rank 0 ", "ran out of memory");
    }
  }

  @Test
  void aProgramThatCatchesItAndMakesRoomGoesOn(@TempDir Path folder) {
    assertThat(
            job(false, "recover").in(folder).options("-J" + SMALL_HEAP).run().assertClean().lines())
        .containsExactly("recovered");
  }

  private static Launch job(boolean threads, String how) {
    Launch job = Launch.job(2, Deaths.class, how);
    return threads ? job.options("--threads") : job;
  }
}
