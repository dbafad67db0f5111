package org.jmca.itests.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jmca.itests.harness.Chaos;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills up to half of the ranks at random moments, of which some fall in a recovery, a swap or
 * Finalize. No run may hang, disagree, give a wrong result or leave anything.
 */
@Tag("soak")
class FaultChaosIT {
  private static final List<String> SWAPPED =
      List.of("btl/sm", "btl/tcp", "pml/ob1", "coll/tuned", "coll/ftagree", "ptl/tcp");

  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> theSurvivorsAgreeAndAreRight() {
    return Chaos.runs(this::run);
  }

  private void run(int seed, Random random) throws Exception {
    int size = 2 + random.nextInt(7);
    List<Integer> victims = new ArrayList<>(IntStream.range(0, size).boxed().toList());
    if (random.nextInt(3) > 0) { // Otherwise the coordinators die, one after another.
      Collections.shuffle(victims, random);
    }
    victims.subList(1 + random.nextInt(size / 2), size).clear();
    String transports = seed % 2 == 0 ? "self,sm" : "self,tcp";
    boolean swaps = random.nextInt(4) == 0;
    boolean lastDiesInFinalize = random.nextInt(4) == 0;
    try (RoundsJob job =
        RoundsJob.of(size, folder.resolve("stop-" + seed), seed, "--mca", "btl", transports)) {
      if (swaps) {
        String component = SWAPPED.get(random.nextInt(SWAPPED.size()));
        Chaos.swapWithoutPause(
            job.running,
            component.startsWith("btl") ? "btl/" + transports.substring(5) : component);
      }
      Thread.sleep(random.nextInt(1000));
      for (int victim : victims) {
        if (lastDiesInFinalize && victim == victims.getLast()) {
          job.stop();
        }
        Thread.sleep(random.nextInt(1 << random.nextInt(9)));
        job.kill(victim);
      }
      Outcome outcome = job.finish(size - victims.size()).assertStatus(0);
      assertThat(outcome.err().lines())
          .as("%s", outcome)
          .doesNotHaveDuplicates()
          .hasSizeBetween(victims.size() - (lastDiesInFinalize ? 1 : 0), victims.size())
          .allMatch(
              line -> line.matches("jmca: rank \\d on .* was killed by signal 9 .*without it"));
    }
  }
}
