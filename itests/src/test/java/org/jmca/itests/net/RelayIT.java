package org.jmca.itests.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jmca.itests.dynamic.Service;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.jmca.itests.launch.Churn;
import org.jmca.itests.net.Relay.Damage;
import org.jmca.support.launch.JobIds;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Ranks whose every connection passes a {@link Relay}, and seems to both ends to stay on their
 * host.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RelayIT {
  private static final String CHANGED = "its bytes were changed on the way";

  /** A cut shows only when more bytes follow it. */
  private static final int WITHIN_A_MESSAGE = 1_000_000;

  private static final int WITHIN_A_JAR = 5000;
  private static final int AFTER_THE_HANDSHAKE = 130;
  private static final String SET_UP =
      """
      set -e
      ip link add relayed type veth peer name relayed-end
      ip address add 10.2.0.$2/32 dev relayed
      ip link set relayed up
      ip link set relayed-end up
      ip route add local 10.2.0.$3 dev lo
      exec "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 -cp "$0" org.jmca.itests.net.Relay "$@"
      """;

  @TempDir static Path folder;
  private final Cluster cluster = new Cluster();
  private final List<Running> relays = new ArrayList<>();

  @BeforeAll
  void startRelays() {
    for (int own : new int[] {1, 2}) {
      relays.add(
          cluster
              .on(
                  own == 1 ? "alpha" : "beta",
                  "sh",
                  "-c",
                  SET_UP,
                  Distribution.TEST_CLASSES,
                  folder,
                  own,
                  3 - own)
              .limit(Duration.ofMinutes(30))
              .start());
    }
    relays.forEach(relay -> relay.awaitLines("relaying", 1));
  }

  @AfterAll
  void stop() {
    relays.forEach(Running::close);
    cluster.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"CHANGE", "REPLAY", "CUT"})
  void aDamagedMessageEndsTheJobAndIsNotDelivered(Damage damage) throws IOException {
    order(Relay.MESSAGES, damage, WITHIN_A_MESSAGE);
    Outcome outcome =
        relayed(cluster.job("alpha beta", Exchanges.class)).run().assertFailed(CHANGED);
    assertThat(outcome.err()).doesNotContain("have changed");
    assertThat(outcome.out()).doesNotContain("round");
    assertThat(tap())
        .hasSizeGreaterThanOrEqualTo(WITHIN_A_MESSAGE)
        .doesNotContain(firstLong(1), firstLong(100));
  }

  @Test
  void onATrustedNetworkMessagesArePlainButControlIsNot() throws IOException {
    order(Relay.CONTROL, Damage.CHANGE, WITHIN_A_JAR);
    Path jar = Distribution.component("pml/ob1");
    Launch launch = relayed(cluster.job("alpha beta", Churn.class, folder.resolve("stop")));
    // The hosts are shared, and an earlier test's killed rank holds its folder until it is reaped.
    launch.env(JobIds.NAME_VARIABLE, "trusting");
    try (Running job = launch.mca("btl_tcp_encrypt", false).start()) {
      job.awaitLines(Churn.RUNNING, 2);
      assertThat(tap()).as("ints of rank 1").contains("\1\0\0\0".repeat(100));
      cluster
          .on("alpha", Distribution.bin("jmca"), "ctl", "--job", "trusting", "update", jar)
          .run()
          .assertFailed("rank 1");
      Files.createFile(folder.resolve("stop"));
      job.await().assertClean();
    }
    assertThat(tap()).doesNotContain("META-INF");
  }

  @Test
  void aDamagedCallToAPortIsRefused() throws IOException {
    order(Relay.PORT, Damage.CHANGE, AFTER_THE_HANDSHAKE);
    try (Running server = service("alpha", "server", 1).start()) {
      String port = server.awaitLines("open ", 1).getFirst().split(" ", -1)[1];
      service("beta", "client", port).run().assertFailed("MPI_ERR_PORT");
      order(Relay.PORT, Damage.NONE, 0);
      service("beta", "client", port).run().assertClean();
      server.await().assertClean();
    }
    // The caller names its pml. Ciphertext would hold a shorter part of that by chance.
    assertThat(tap()).isNotEmpty().doesNotContain(" (wire version ");
  }

  private Launch service(String host, Object... args) {
    return relayed(
            cluster.on(host, Distribution.bin("jmca"), "java", "-cp", Distribution.TEST_CLASSES))
        .args(Service.class.getName())
        .args(args)
        .mca("mpi_join_other_hosts", true);
  }

  private static Launch relayed(Launch launch) {
    return launch
        .mca("btl_tcp_if_include", "relayed")
        .mca("btl_tcp_port_min_v4", Relay.MESSAGES)
        .mca("btl_tcp_port_range_v4", 1)
        .mca("mpi_control_port_min", Relay.CONTROL);
  }

  private static void order(int port, Damage damage, int after) throws IOException {
    Files.writeString(folder.resolve("damage"), port + " " + damage + " " + after);
    Files.deleteIfExists(folder.resolve("tap"));
  }

  private static String tap() throws IOException {
    return Files.readString(folder.resolve("tap"), ISO_8859_1);
  }

  /** Of the messages that {@link Exchanges} draws from this seed. */
  private static String firstLong(long seed) {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
    return new String(bytes.putLong(new SplittableRandom(seed).nextLong()).array(), ISO_8859_1);
  }
}
