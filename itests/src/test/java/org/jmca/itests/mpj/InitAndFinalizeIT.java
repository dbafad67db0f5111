package org.jmca.itests.mpj;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs for MPJ Express call Init again, go on after Finalize, or leave it out. */
class InitAndFinalizeIT {
  @TempDir static Path classes;

  @BeforeAll
  static void compile() throws IOException {
    Programs.compile(Programs.OUR_JAR, classes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads", "--oversubscribe"})
  void theRankLastsAsLongAsItsProgram(String mode) {
    try (Running again = job(mode, "again").start();
        Running omitted = job(mode, "omitted").start()) {
      assertThat(again.await().assertClean().lines()).containsExactlyInAnyOrder("done 0", "done 1");
      assertThat(omitted.await().assertClean().lines())
          .containsExactlyInAnyOrder("done 0", "done 1");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads", "--oversubscribe"})
  void aBadEndStillFailsTheJob(String mode) {
    try (Running early = job(mode, "early").start();
        Running givesUp = job(mode, "gives up").start();
        Running alone = job(mode, "again alone").start();
        Running worker = job(mode, "worker").start();
        Running exit = job(mode, "exit").start()) {
      early
          .await()
          .assertFailed("Recv at Endings.java", "rank 1 waits for rank 0 in endWithoutFinalize");
      givesUp.await().assertFailed("rank 1", "Finalize");
      alone.await().assertFailed("endOfProgram", "Init at Endings.java");
      worker.await().assertFailed("destination 7");
      exit.await().assertStatus(3);
    }
  }

  @Test
  void aLoneJvmBeginsAgain() {
    Launch alone = Launch.jmca("java", "--api", "mpj", "-cp", classes, "Endings", "again");
    assertThat(alone.run().assertClean().lines()).containsExactly("done 0");
  }

  private static Launch job(String mode, String scene) {
    return Launch.jmca("run", mode, "--api", "mpj", "-n", 2, "-cp", classes, "Endings", scene);
  }
}
