package org.jmca.itests.coll;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jmca.itests.harness.Launch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The algorithms over the real pml and shared memory, between processes. */
class AlgorithmsIT {
  @Test
  void warmBlockingCallsAllocateNothing() {
    assertThat(Launch.job(3, Garbage.class).optimised().run().assertClean().lines())
        .containsExactly("no garbage", "no garbage", "no garbage");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5})
  void resultsAreRightOnEitherSideOfTheProtocolsLimits(int ranks) {
    assertThat(Launch.job(ranks, Sweep.class).run().assertClean().lines()).containsExactly("right");
  }

  @Test
  void aBadRulesFileEndsTheJobWithItsLine(@TempDir Path folder) throws IOException {
    Path rules = Files.writeString(folder.resolve("rules"), "1\r\n2 1\r\n2 1\r\n0 12 0 0\r\n");
    Launch.job(2, Sweep.class)
        .mca("coll_tuned_use_dynamic_rules", 1)
        .mca("coll_tuned_dynamic_rules_filename", rules)
        .run()
        .assertFailed(rules + ", line 4: allreduce has no algorithm 12");
  }
}
