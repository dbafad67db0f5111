package org.jmca.itests.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jmca.itests.harness.Chaos;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a random rank, or the launcher, at a random moment. No run may hang, succeed, or leave a
 * process or a file.
 */
@Tag("soak")
class ChaosIT {
  private static final List<String> SWAPPED =
      List.of("btl/sm", "btl/tcp", "pml/ob1", "coll/tuned", "ptl/tcp");

  private enum Moment {
    INIT(600),
    TRAFFIC(200),
    SWAP(300),
    FINALIZE(20);

    final int windowMillis;

    Moment(int windowMillis) {
      this.windowMillis = windowMillis;
    }
  }

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> aKilledJobEndsAndLeavesNothing() {
    return Chaos.runs(this::run);
  }

  private void run(int seed, Random random) throws Exception {
    Moment moment = Moment.values()[Math.floorMod(seed, Moment.values().length)];
    int size = 2 + random.nextInt(3);
    int victim = random.nextInt(size + 1);
    Path stop = folder.resolve("stop-" + seed);
    Launch launch = Launch.job(size, Churn.class, stop, "stay");
    boolean overTcp = random.nextInt(3) == 0;
    try (Running job = launch.mca("btl_tcp_exclusivity", overTcp ? 100_000 : 100).start()) {
      long[] ranks = EndingsIT.pids(job, size);
      ProcessHandle target =
          victim == size ? job.process().toHandle() : ProcessHandle.of(ranks[victim]).orElseThrow();
      if (moment != Moment.INIT) {
        job.awaitLines(Churn.RUNNING, size);
      }
      if (moment == Moment.SWAP) {
        Chaos.swapWithoutPause(job, SWAPPED.get(random.nextInt(SWAPPED.size())));
      } else if (moment == Moment.FINALIZE) {
        Files.createFile(stop);
        job.awaitLines(Churn.FINALIZING, 1);
      }
      Thread.sleep(random.nextInt(moment.windowMillis));
      assertThat(target.destroyForcibly()).isTrue();
      Outcome outcome = job.await().assertStatus(137);
      if (victim < size) {
        assertThat(outcome.err())
            .as("in %s", moment)
            .matches("jmca: rank " + victim + " on .* was killed by signal 9 .*\n");
      }
    }
  }
}
