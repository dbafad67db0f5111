package org.jmca.itests.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** btl/tcp between the processes of one host. */
class TcpIT {
  private static final Pattern LISTENING = Pattern.compile("listens on 127.0.0.1 port (\\d+)\n");
  private static final int PATIENCE_MILLIS = 60_000;

  @Test
  void strangersJunkAndStalledHandshakesAreDroppedWhileTheJobRuns() throws IOException {
    Launch launch =
        Launch.job(2, Exchanges.class, "endless")
            .mca("btl", "tcp")
            .mca("btl_base_verbose", 10)
            .mca("btl_tcp_handshake_timeout", 2);
    List<Socket> strangers = new ArrayList<>();
    try (Running job = launch.start()) {
      job.awaitLines("round", 1);
      job.awaitThat("both ports", () -> ports(job.err()).size() == 2);
      Random random = new Random(1);
      for (int i = 0; i < 600; i++) {
        strangers.add(new Socket(InetAddress.getLoopbackAddress(), ports(job.err()).get(i % 2)));
        strangers.getLast().getOutputStream().write(junk(random));
      }
      for (Socket stranger : strangers) {
        assertDroppedUnanswered(stranger);
      }
      job.awaitLines("round", (int) job.out().lines().count() + 2);
      job.type("end\n");
      Outcome outcome = job.await().assertStatus(0);
      assertThat(outcome.err()).doesNotContainIgnoringCase("warning");
    } finally {
      for (Socket stranger : strangers) {
        stranger.close();
      }
    }
  }

  @Test
  void aOneHostJobListensOnLoopbackOnlyAndWithinItsRange() {
    try (Cluster cluster = new Cluster();
        Running job =
            cluster
                .on("alpha", run(2, "endless"))
                .mca("btl", "tcp")
                .mca("btl_tcp_if_include", "eth1")
                .mca("btl_tcp_port_min_v4", 7000)
                .mca("btl_tcp_port_range_v4", 2)
                .start()) {
      job.awaitLines("round", 1);
      assertThat(cluster.on("alpha", "ss", "-Hltn").run().lines())
          .map(line -> line.split(" +", -1)[3])
          .allMatch(place -> place.contains("127.0.0.1"))
          .contains("127.0.0.1:7000", "127.0.0.1:7001");
      job.type("end\n");
      job.await().assertClean();
    }
  }

  @Test
  void aBrokenConnectionIsAnErrorThatNamesThePeer() {
    Outcome outcome = Launch.job(2, Severed.class).mca("btl", "tcp").run().assertFailed();
    assertThat(outcome.err())
        .containsPattern(
            "rank (\\d) on \\S+ has no TCP connection to rank (?!\\1)\\d on \\S+: \\w");
  }

  @Test
  void withNoSharedMemoryTheJobWarnsOnceAndRunsOnTcp(@TempDir Path folder) {
    Launch job = Launch.job(3, Exchanges.class).mca("btl_sm_backing_directory", folder + "/none");
    assertThat(job.run().assertStatus(0).err().lines()).singleElement().asString().contains("none");
  }

  /** The sizes leave room for nothing, for some ranks' inboxes, and for one of six rings. */
  @ParameterizedTest
  @CsvSource({"4k", "40k", "800k"})
  void withSharedMemoryFullTheJobWarnsOnceAndRunsOnTcp(String size) {
    String script = "ip link set lo up && mount -t tmpfs -o size=$0 none /dev/shm && exec \"$@\"";
    Outcome outcome = Cluster.isolated("sh", "-c", script, size).args(run(3)).run().assertStatus(0);
    assertThat(outcome.err().lines()).singleElement().asString().contains("No space left");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--mca btl_tcp_if_include lo --mca btl_tcp_if_exclude eth0 | set only one of them",
        "--mca btl_tcp_if_include 10.0.0.0/40 | such as eth0,10.1.0.0/16",
        "--mca btl_tcp_if_include nosuch0 | is nosuch0, but the host has only"
      })
  void aBadChoiceOfInterfacesIsNamed(String options, String told) {
    Launch.job(2, Exchanges.class)
        .options((Object[]) options.split(" ", -1))
        .mca("btl", "tcp")
        .run()
        .assertFailed(told);
  }

  @Test
  void aRangeWithNoFreePortIsNamed() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Launch.job(2, Exchanges.class)
          .mca("btl", "tcp")
          .mca("btl_tcp_port_min_v4", taken.getLocalPort())
          .mca("btl_tcp_port_range_v4", 1)
          .run()
          .assertFailed("cannot listen on 127.0.0.1 at a port from " + taken.getLocalPort());
    }
  }

  private static Object[] run(int ranks, Object... args) {
    List<Object> words = new ArrayList<>(List.of(Distribution.bin("jmca"), "run", "-n", ranks));
    words.addAll(List.of("-cp", Distribution.TEST_CLASSES, Exchanges.class.getName()));
    words.addAll(List.of(args));
    return words.toArray();
  }

  private static List<Integer> ports(String log) {
    return LISTENING.matcher(log).results().map(found -> Integer.valueOf(found.group(1))).toList();
  }

  /** Nothing, random bytes, or a good beginning and then too few or random bytes. */
  private static byte[] junk(Random random) {
    byte[] junk = new byte[random.nextInt(1 << random.nextInt(12))];
    random.nextBytes(junk);
    if (junk.length >= Long.BYTES && random.nextBoolean()) {
      ByteBuffer.wrap(junk).putInt(0x6A_62_74_6C).putInt(1);
    }
    return junk;
  }

  private static void assertDroppedUnanswered(Socket stranger) throws IOException {
    stranger.setSoTimeout(PATIENCE_MILLIS);
    try {
      assertThat(stranger.getInputStream().read()).isEqualTo(-1);
    } catch (SocketException closedWithJunkUnread) {
      assertThat(closedWithJunkUnread).hasMessageContaining("reset");
    }
  }
}
