package org.jmca.itests.ending;

import org.jmca.itests.harness.Launch;
import org.jmca.itests.launch.ClusterLauncher;
import org.junit.jupiter.api.Test;

/** No call fails or spins because of an interrupt, and none loses it. */
class InterruptsIT {
  @Test
  void aSetFlagHarmsNothing() {
    Launch.job(2, Interrupted.class, "once").run().assertClean();
    Launch.job(2, Interrupted.class, "once").options("--threads").run().assertClean();
  }

  @Test
  void norDoInterruptsOfTheWholeThreadGroupAtAnyTime() {
    Launch.job(2, Interrupted.class, "storm", "spawn").run().assertClean();
    Launch.job(2, Interrupted.class, "storm")
        .mca("btl", "tcp")
        .mca("osc", "pt2pt")
        .run()
        .assertClean();
    Launch.singleton(Interrupted.class, "storm").run().assertClean();
  }

  @Test
  void norUnderOtherLaunchers() {
    for (ClusterLauncher launcher : ClusterLauncher.values()) {
      launcher.job(2, Interrupted.class, "storm").run().assertClean();
    }
  }
}
