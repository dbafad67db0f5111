package org.jmca.itests.dynamic;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that has disconnected leaves no memory, descriptor or thread in the other. */
class PartingIT {
  @Test
  void spawnedJobsLeaveNothing() {
    Launch.singleton(Visits.class, "parent", 2).run().assertClean();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm,tcp", "tcp"})
  void clientsThatComeBackAndStayOrDieLeaveNothing(String btl) {
    serve(btl, 15, 1, 1);
  }

  @Test
  void ranksThatWaitInTheirOwnFinalizeCostAServerNothing() {
    serve("tcp", 2, 3, 0);
  }

  @Tag("soak")
  @ParameterizedTest
  @ValueSource(strings = {"sm,tcp", "tcp"})
  void seventySpawnedJobsLeaveNothing(String btl) {
    Launch parent = Launch.job(1, Visits.class, "parent", 70).mca("btl", btl);
    parent.limit(Duration.ofMinutes(15)).run().assertClean();
  }

  @Tag("soak")
  @ParameterizedTest
  @ValueSource(strings = {"sm,tcp", "tcp"})
  void aClientOfSeveralRanksComesBackOften(String btl) {
    serve(btl, 200, 3, 0);
  }

  /** Past 256 guests, the server forgets the oldest. */
  @Tag("soak")
  @Test
  void aServerTakesMoreGuestsThanItRemembers() {
    Duration limit = Duration.ofMinutes(10);
    try (Running server = Launch.singleton(Visits.class, "server", 10).limit(limit).start()) {
      String port = server.awaitLines("open ", 1).getFirst().split(" ")[1];
      for (int client = 0; client < 5; client++) {
        Launch threads = Launch.job(60, Visits.class, "client", 2, port).options("--threads");
        threads.mca("btl", "thread,tcp").limit(limit).run().assertClean();
      }
      assertThat(server.await().assertClean().lines()).contains("clean");
    }
  }

  private static void serve(String btl, int visits, int clientRanks, int dying) {
    Duration limit = Duration.ofSeconds(120L + visits);
    Launch serving = Launch.singleton(Visits.class, "server", visits + dying).mca("btl", btl);
    try (Running server = serving.limit(limit).start()) {
      String port = server.awaitLines("open ", 1).getFirst().split(" ")[1];
      Launch visiting = Launch.job(clientRanks, Visits.class, "client", visits, port);
      try (Running client = visiting.limit(limit).start()) {
        client.awaitLines("clean", 1);
        for (int death = 0; death < dying; death++) {
          Launch.singleton(Visits.class, "dying", 1, port).clearedByNextJob().run().assertStatus(9);
        }
        assertThat(server.await().assertClean().lines()).contains("clean");
        client.await().assertClean();
      }
    }
  }
}
