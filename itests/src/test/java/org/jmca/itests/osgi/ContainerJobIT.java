package org.jmca.itests.osgi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job of a Felix and an Equinox, each inside a program that outlives it. */
class ContainerJobIT {

  @TempDir static Path folder;
  private static Path application;

  @BeforeAll
  static void buildTheApplication() throws IOException {
    Needs.that(Files.exists(Path.of("/proc/self/maps")), "/proc");
    application = Bundles.application(folder);
  }

  @Test
  void stoppingTheContainersWakesTheirCallsAndLeavesNoThreadMappingOrSocket() throws IOException {
    assertThat(run("", true).err().lines())
        .filteredOn(line -> line.startsWith("woken: "))
        .hasSize(2)
        .allMatch(line -> line.contains("session is closed"));
  }

  @Test
  void eitherContainerRestartsUpdatesAndReinstallsComponentsUnderTraffic() throws IOException {
    run("btl.sm,pml.ob1,coll.sm,coll.basic,ptl.tcp", false).assertClean();
  }

  @Test
  void aJobOutlivesLateComponentsAbandonedSessionsAndStartLevels() {
    Launch job =
        Launch.jmca("run", "--mca", "pml_monitoring_enable", 1).limit(Duration.ofSeconds(240));
    for (String framework : Bundles.FRAMEWORKS) {
      job.args("-n", 1).args(TestContainer.java(framework, folder, JobStory.class));
      if (!framework.equals(Bundles.FRAMEWORKS.getLast())) {
        job.args(":");
      }
    }
    assertThat(job.run().assertClean().lines()).containsExactly("done", "done");
  }

  private static Outcome run(String cycled, boolean blocked) throws IOException {
    Launch job = Launch.jmca("run").limit(Duration.ofSeconds(240));
    for (String framework : Bundles.FRAMEWORKS) {
      job.args("-n", 1)
          .args(TestContainer.java(framework, folder, Host.class))
          .args(folder, cycled, blocked)
          .args(Bundles.ofDistribution().toArray())
          .args(application);
      if (!framework.equals(Bundles.FRAMEWORKS.getLast())) {
        job.args(":");
      }
    }
    Outcome outcome = job.run().assertStatus(0);
    String held = "held [descriptor, mapping, thread]";
    assertThat(outcome.lines())
        .as(outcome.toString())
        .containsExactlyInAnyOrder("rank 0 of 2", "rank 1 of 2", held, held, "left []", "left []");
    return outcome;
  }
}
