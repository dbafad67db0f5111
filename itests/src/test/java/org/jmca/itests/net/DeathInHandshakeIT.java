package org.jmca.itests.net;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;
import org.jmca.support.thread.Deadline;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A host dies while two ranks set up their link. The two take turns, one stopped while the other
 * runs, so that the survivor writes a chosen part of the handshake into a dead path.
 */
class DeathInHandshakeIT {
  private static final int CALLED = 2;
  private static final int CALLER = 3;
  private static final List<String> HOSTS = List.of("alpha", "beta", "alpha", "beta");
  private static final Duration LONGEST_TURN = Duration.ofSeconds(2);

  /**
   * For the rest of a turn. On a slow machine the cut comes at another point, which must do too.
   */
  private static final Duration AFTERMATH = Duration.ofMillis(200);

  @AutoClose private final Cluster cluster = new Cluster();
  @TempDir private Path cues;

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 7})
  void theSurvivorNamesIt(int turns) throws IOException {
    cutAfter(turns);
  }

  @Tag("soak")
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 4, 5, 6, 8, 9})
  void andSoItDoesAfterAnyOtherTurn(int turns) throws IOException {
    cutAfter(turns);
  }

  private void cutAfter(int turns) throws IOException {
    Launch launch =
        cluster
            .job(String.join(" ", HOSTS), FirstCall.class, cues)
            .mca("btl_tcp_if_include", "10.1.0.0/24")
            .mca("btl_tcp_peer_timeout", 2)
            .mca("btl_tcp_handshake_timeout", 600);
    try (Running job = launch.start()) {
      long[] pids =
          job.awaitLines(" is process ", HOSTS.size()).stream()
              .sorted()
              .mapToLong(line -> Long.parseLong(line.replaceAll(".* ", "")))
              .toArray();
      // Ranks 0 and 1 stay so, since their own link would report the death.
      job.signal("STOP", pids);
      Files.createFile(cues.resolve(String.valueOf(CALLER)));
      int survivor = CALLER;
      for (int turn = 0; turn < turns; turn++, survivor ^= 1) {
        takeTurn(job, pids[survivor], HOSTS.get(survivor ^ 1));
      }

      cluster.unplug(HOSTS.get(survivor ^ 1));
      job.signal("CONT", pids[survivor]);
      LockSupport.parkNanos(AFTERMATH.toNanos());
      Files.createFile(cues.resolve(String.valueOf(CALLED)));

      job.await()
          .assertFailed(
              "rank %d on %s has no TCP connection to rank %d"
                  .formatted(survivor, HOSTS.get(survivor), survivor ^ 1));
    }
  }

  private void takeTurn(Running job, long pid, String otherHost) {
    long before = unreadBytes(otherHost);
    job.signal("CONT", pid);
    Deadline end = Deadline.after(LONGEST_TURN);
    job.awaitThat("a turn", () -> unreadBytes(otherHost) > before || end.hasPassed());
    LockSupport.parkNanos(AFTERMATH.toNanos());
    job.signal("STOP", pid);
  }

  private long unreadBytes(String host) {
    return cluster.on(host, "ss", "-Htn", "state", "established").run().lines().stream()
        .mapToLong(line -> Long.parseLong(line.strip().split(" ", 2)[0]))
        .sum();
  }
}
