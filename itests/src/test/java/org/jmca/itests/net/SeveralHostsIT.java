package org.jmca.itests.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Jobs that Hydra starts across a {@link Cluster}. */
class SeveralHostsIT {
  private static final int PEER_TIMEOUT = 2;

  /** Far less than the kernel's own limits, and than the default of btl_tcp_peer_timeout. */
  private static final Duration PROMPTLY = Duration.ofSeconds(15);

  @AutoClose private final Cluster cluster = new Cluster();

  @Test
  void ranksShareMemoryWithinAHostAndFindTheInterfaceThatWorksBetweenHosts() {
    String log = verbose(cluster.job("alpha alpha beta gamma", Exchanges.class)).err();
    assertThat(log)
        .contains(
            "rank 0 reaches rank 1 over btl/sm",
            "rank 1 reaches rank 0 over btl/sm",
            "rank 1 reaches rank 2 on beta over btl/tcp",
            "rank 3 reaches rank 2 on beta over btl/tcp")
        .containsPattern("rank 2 listens on 172.17.0.1 port \\d+, 10.0.0.2 port \\d+, 10.1.0.2");
    // Five pairs of ranks are apart, and each end names its one connection.
    assertThat(connections(log)).hasSize(10).allMatch(line -> line.matches(".* at (10.1|fd00).*"));
  }

  @Test
  void aBlockSelectsIpv6AndARangeItsPorts() {
    Launch job =
        cluster
            .job("alpha beta", Exchanges.class)
            .mca("btl_tcp_if_include", "fd00:1::/32")
            .mca("btl_tcp_port_min_v6", 7000);
    String log = verbose(job).err();
    assertThat(log).contains("rank 1 listens on fd00:1:0:0:0:0:0:2 port 7000\n");
    assertThat(connections(log)).hasSize(2).allMatch(line -> line.contains(" at fd00:1:"));
  }

  @Test
  void withNoInterfaceThatWorksTheErrorNamesWhatWasTried() {
    Outcome outcome =
        cluster
            .job("alpha beta", Waiting.class)
            .mca("btl_tcp_if_exclude", "eth1")
            .mca("btl_tcp_peer_timeout", PEER_TIMEOUT)
            .run()
            .assertFailed("172.17.0.1 port", "10.0.0.1 port", "(silent for 2 s)");
    assertNamesBothEnds(outcome);
  }

  @Test
  void aLinkThatGoesDeadUnderTrafficEndsTheJob() {
    try (Running job = impatient(Exchanges.class, "endless")) {
      job.awaitLines("round", 2);
      unplugAndAwaitEnd(job);
    }
  }

  @Test
  void aLinkThatGoesDeadEndsAJobThatOnlyWaits() {
    try (Running job = impatient(Waiting.class)) {
      job.awaitLines("waiting", 2);
      unplugAndAwaitEnd(job);
    }
  }

  @Test
  void aRankThatIsKilledOnAnIdleLinkIsNamed() {
    Launch launch = cluster.unsupervisedJob("alpha beta", Waiting.class).clearedByNextJob();
    try (Running job = launch.mca("btl_base_verbose", 10).start()) {
      String pid = job.awaitLines("waiting 1 ", 1).getFirst().replaceAll(".* ", "");
      job.awaitThat("both ends of the link", () -> connections(job.err()).size() == 2);
      job.signal("KILL", Long.parseLong(pid));
      job.await().assertFailed("rank 0 on alpha has no TCP connection to rank 1 on beta");
    }
  }

  @Test
  void componentsAreSwappedAcrossHostsUnderTraffic() {
    Launch launch =
        cluster.job("alpha beta beta", Exchanges.class, "endless").mca("btl_base_verbose", 10);
    try (Running job = launch.start()) {
      job.awaitLines("round", 1);
      for (String name : List.of("btl-tcp", "pml-ob1")) {
        ctl("update", Distribution.component(name)).assertClean();
        job.awaitLines("round", (int) job.out().lines().count() + 2);
      }
      ctl("stop", "btl/tcp").assertFailed("last route");
      job.type("end\n");
      // Both ends of two pairs, before the swap and after it.
      assertThat(connections(job.await().assertStatus(0).err())).hasSize(8);
    }
  }

  @Test
  void twoLevelCollectivesAreChosenAndSendFewerMessagesBetweenHosts() {
    Outcome outcome = cluster.job("alpha beta beta alpha alpha beta", Crossings.class).run();
    assertThat(outcome.assertClean().lines())
        .hasSize(5)
        .allSatisfy(
            line -> {
              String[] words = line.split(" ", -1);
              assertThat(words[1]).as(line).isEqualTo(line.matches("(bcast|reduce).*") ? "1" : "2");
              assertThat(Long.valueOf(words[2])).as(line).isGreaterThan(Long.valueOf(words[1]));
            });
  }

  @Test
  void aStoppedRankIsNotTakenForDead() throws InterruptedException {
    try (Running job = impatient(Exchanges.class, "endless")) {
      job.awaitLines("round", 2);
      long[] ranks =
          job.processes().stream()
              .filter(process -> process.info().command().orElse("").endsWith("/java"))
              .mapToLong(ProcessHandle::pid)
              .toArray();
      assertThat(ranks).hasSize(2);
      job.signal("STOP", ranks[0]);
      Thread.sleep(Duration.ofSeconds(PEER_TIMEOUT + 2));
      job.signal("CONT", ranks[0]);
      job.type("end\n");
      job.await().assertClean();
    }
  }

  private Outcome ctl(Object... words) {
    return cluster.on("beta", Distribution.bin("jmca"), "ctl").args(words).run();
  }

  private Running impatient(Class<?> main, Object... args) {
    return cluster.job("alpha beta", main, args).mca("btl_tcp_peer_timeout", PEER_TIMEOUT).start();
  }

  private void unplugAndAwaitEnd(Running job) {
    job.awaitThat("a connection and its sentinel", () -> watchedConnections() >= 2);
    cluster.unplug("beta");
    long start = System.nanoTime();
    Outcome outcome = job.await().assertFailed();
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(PROMPTLY);
    assertNamesBothEnds(outcome);
  }

  private long watchedConnections() {
    return cluster.on("alpha", "ss", "-Htn", "state", "established").run().lines().size();
  }

  private static void assertNamesBothEnds(Outcome outcome) {
    assertThat(outcome.err())
        .containsAnyOf(
            "rank 0 on alpha has no TCP connection to rank 1 on beta",
            "rank 1 on beta has no TCP connection to rank 0 on alpha");
  }

  private static Outcome verbose(Launch job) {
    return job.mca("btl_base_verbose", 10).run().assertStatus(0);
  }

  private static List<String> connections(String log) {
    return log.lines().filter(line -> line.contains(" is connected to ")).toList();
  }
}
