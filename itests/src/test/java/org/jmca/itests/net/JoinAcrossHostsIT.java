package org.jmca.itests.net;

import org.jmca.itests.dynamic.Service;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class JoinAcrossHostsIT {
  private static final String PARAMETER = "mpi_join_other_hosts";

  @AutoClose private final Cluster cluster = new Cluster();

  @Test
  void jobsOfOneHostEachJoinOnceBothListenBeyondLoopback() {
    try (Running server = service("alpha", "server", 1).mca(PARAMETER, true).start()) {
      String port = server.awaitLines("open ", 1).getFirst().split(" ", -1)[1];
      service("beta", "client", port).run().assertFailed("MPI_ERR_PORT", PARAMETER);
      service("beta", "client", port).mca(PARAMETER, true).run().assertClean();
      server.await().assertClean();
    }
  }

  private Launch service(String host, Object... args) {
    return cluster
        .on(host, Distribution.bin("jmca"), "java", "-cp", Distribution.TEST_CLASSES)
        .args(Service.class.getName())
        .args(args);
  }
}
