package org.jmca.itests.dynamic;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.jmca.itests.launch.ClusterLauncher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpawnIT {
  @TempDir Path folder;

  @Test
  void severalProgramsGetTheirArgumentsAndHints() throws IOException {
    Files.createFile(folder.resolve("only-here"));
    Path shared = folder.resolve("shared");
    assertThat(
            Launch.job(2, Family.class, "multiple", folder)
                .env("SHARED_FILE", shared)
                .run()
                .assertClean()
                .lines())
        .containsExactlyInAnyOrder(
            "child 0/3 app 0 [multiple, :, $x y] a b true",
            "child 1/3 app 1 [multiple] null false",
            "child 2/3 app 1 [multiple] null false");
    assertThat(shared).hasBinaryContent(new byte[] {0, 1, 2, 3, 4});
  }

  @Test
  void aSingletonIntroducesTwoJobsThatItSpawnedToEachOtherOverTcp() {
    Launch.singleton(Family.class, "siblings").mca("btl", "tcp").run().assertClean();
  }

  @Test
  void finalizeDeliversWhatAnotherJobHasYetToReceive() {
    assertThat(Launch.singleton(Family.class, "undelivered").run().assertClean().lines())
        .containsExactly("got 200000");
  }

  @Test
  void aJobThatDoesNotStartIsAnErrorOnEveryRank() {
    List<String> errors = Launch.job(2, Family.class, "refusals").run().assertClean().lines();
    assertThat(errors).filteredOn(e -> e.contains("cannot find the program absent")).hasSize(2);
    assertThat(errors).filteredOn(e -> e.contains("without calling Init")).hasSize(2);
  }

  @Test
  void underHydraTheErrorSaysWhatCanSpawn() {
    assertThat(ClusterLauncher.HYDRA.job(1, Family.class, "cannot").run().assertClean().out())
        .contains("jmca run", "jmca java");
  }

  @Test
  void aChildsFailureEndsItsParentsWithOneReport() {
    Outcome outcome = Launch.job(1, Family.class, "child-throws").run().assertStatus(1);
    assertThat(outcome.err())
        .containsSubsequence("spawned a job that failed: rank 1 on ", "1 is not 0")
        .containsOnlyOnce("jmca:");
  }

  @Test
  void aChildsStatusCountsAfterADisconnect() {
    Launch.singleton(Family.class, "late-failure").run().assertStatus(5).assertFailed("status 5");
  }

  @Test
  void aKilledParentTakesItsChildrenWithIt() {
    try (Running job = Launch.job(1, Family.class, "wait").start()) {
      job.signal("KILL", Long.parseLong(job.awaitLines("ready ", 1).getFirst().split(" ")[1]));
      assertThat(job.await().assertStatus(137).err()).containsOnlyOnce("jmca:");
    }
  }

  @Test
  void oneJobSwapsItsComponentsWhileItTalksToTheOther() throws IOException {
    Path stop = folder.resolve("stop");
    Path components = Distribution.HOME.resolve("components");
    try (Running job =
        Launch.job(2, Family.class, "swap", stop).options("--job-name", "p").start()) {
      for (List<?> change :
          List.of(
              List.of("update", components.resolve("mca-btl-sm.jar")),
              List.of("stop", "btl/sm"),
              List.of("update", components.resolve("mca-btl-tcp.jar")),
              List.of("start", "btl/sm"),
              List.of("update", components.resolve("mca-pml-ob1.jar")),
              List.of("update", components.resolve("mca-coll-basic.jar")),
              List.of("stop", "coll/tuned"))) {
        job.awaitLines("round", job.out().lines().toList().size() + 1);
        job.jmca("ctl", "--job", "p").args(change.toArray()).run().assertClean();
      }
      job.awaitLines("round", job.out().lines().toList().size() + 2);
      Files.createFile(stop);
      job.await().assertClean();
    }
  }
}
