package org.jmca.itests.dynamic;

import static org.assertj.core.api.Assertions.assertThat;

import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;
import org.jmca.itests.launch.ClusterLauncher;
import org.jmca.support.launch.JobFolders;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PortsIT {
  @Test
  void aServerOutlivesClientsOfAnyLauncherEvenOneKilledAfterItsDisconnect() {
    try (Running server = Launch.job(2, Service.class, "server", 3).start()) {
      String port = portOf(server);
      try (Running killed =
          Launch.job(1, Service.class, "lingering-client", port).mca("btl", "tcp").start()) {
        killed.signal(
            "KILL", Long.parseLong(killed.awaitLines("served", 1).getFirst().split(" ")[1]));
        killed.await().assertStatus(137);
      }
      Launch byName = ClusterLauncher.HYDRA.job(2, Service.class, "client");
      assertThat(byName.env(JobFolders.TMPDIR_VARIABLE, server.tmp()).run().assertClean().lines())
          .hasSize(2);
      Launch.singleton(Service.class, "client", port + "\r\n").run().assertClean();
      server.await().assertClean();
    }
  }

  @Test
  void aClientThatDiesWhileConnectedFailsTheServer() {
    try (Running server = Launch.singleton(Service.class, "server", 1).start()) {
      Launch.job(1, Service.class, "dying-client", portOf(server)).run().assertStatus(9);
      assertThat(server.await().assertFailed().err()).containsPattern("job \\d+-\\p{XDigit}{8}");
    }
  }

  @Test
  void aServerThatCatchesTheFailureReportsItInFinalize() {
    try (Running server = Launch.job(1, Service.class, "forgiving-server").start()) {
      Launch.job(1, Service.class, "dying-client", portOf(server)).run().assertStatus(9);
      assertThat(server.await().assertFailed("could not finalize after").lines())
          .contains("caught");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads", "--oversubscribe"})
  void portsAndNamesWithinOneJob(String option) {
    Launch.job(4, PortCases.class, option).options(option).run().assertClean();
  }

  private static String portOf(Running server) {
    return server.awaitLines("open ", 1).getFirst().split(" ")[1];
  }
}
