package org.jmca.cli.helper;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.jmca.cli.remote.HelperChannel;
import org.jmca.cli.remote.HelperMessage;

/**
 * The TCP connection of the ssh login that the helper runs in. sshd notices a cut network only
 * after a quarter of an hour or more. Silence is no sign of one, since a batch system may have
 * suspended the launcher; but that host's kernel would still acknowledge what we send.
 */
final class LoginSocket {
  /** Linux doubles a wait of at least 0.2 s each time, so these take 25 s or more. */
  private static final int RETRANSMISSIONS = 7;

  // Among the fields of a line of /proc/net/tcp.
  private static final int LOCAL = 1;
  private static final int REMOTE = 2;
  private static final int RETRANSMITTED = 6;

  private static final Duration BETWEEN_PROBES = Duration.ofSeconds(5);

  private LoginSocket() {}

  /** Blocks until the network is cut. Outside an ssh login on Linux, it never learns of that. */
  static void watch(HelperChannel channel, Runnable onCut) {
    String[] ends = System.getenv().getOrDefault("SSH_CONNECTION", "").split(" ", -1);
    try {
      if (ends.length == 4) {
        String client = ":%04X".formatted(Integer.parseInt(ends[1]));
        String server = ":%04X".formatted(Integer.parseInt(ends[3]));
        do {
          channel.send(new HelperMessage.Probe());
          Thread.sleep(BETWEEN_PROBES);
        } while (!isCut("tcp", server, client) && !isCut("tcp6", server, client));
        onCut.run();
      }
    } catch (IOException | InterruptedException | NumberFormatException _) {
      // Then it is left to sshd.
    }
  }

  private static boolean isCut(String table, String localPort, String remotePort)
      throws IOException {
    Path sockets = Path.of("/proc/net", table);
    try (Stream<String> lines = Files.exists(sockets) ? Files.lines(sockets) : Stream.empty()) {
      return lines
          .filter(line -> line.contains(remotePort))
          .map(line -> line.strip().split(" +", -1))
          .anyMatch(
              fields ->
                  fields[LOCAL].endsWith(localPort)
                      && fields[REMOTE].endsWith(remotePort)
                      && Integer.parseInt(fields[RETRANSMITTED], 16) >= RETRANSMISSIONS);
    }
  }
}
