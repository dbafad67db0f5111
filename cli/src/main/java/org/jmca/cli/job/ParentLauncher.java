package org.jmca.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.net.Handshake;
import org.jmca.support.wire.Frames;
import org.jmca.support.wire.RecordCodec;
import org.jspecify.annotations.Nullable;

/**
 * For the launcher of a job that was spawned by one which survives failures: the launcher of that
 * job, which adopts this one. It carries our output and waits for our end, so we outlive the rank
 * that has started us.
 */
final class ParentLauncher {
  /** Each is a connection of its own, made in this order. */
  enum Purpose {
    /** It carries one {@link Outcome}. If the parent ends it, so does this job. */
    OUTCOME,
    STDOUT,
    STDERR
  }

  record Hello(int spawner, Purpose purpose) {}

  /** {@code report} is empty, or the failure that the parent is to report as its own. */
  record Outcome(int status, int survivors, String report) {}

  private static final int MOST_REPORT_CHARS = 60_000;

  final OutputStream out;
  final OutputStream err;
  private final SocketChannel outcome;

  private ParentLauncher() throws IOException {
    outcome = connect(Purpose.OUTCOME);
    out = Channels.newOutputStream(connect(Purpose.STDOUT));
    err = Channels.newOutputStream(connect(Purpose.STDERR));
  }

  /** Null if no launcher adopts this job. */
  static @Nullable ParentLauncher join() throws IOException {
    return SpawnerLink.isAdopted() ? new ParentLauncher() : null;
  }

  void onEnd(Runnable action) {
    Thread.ofPlatform().daemon().name("jmca-parent").start(() -> awaitEnd(action));
  }

  void tell(int status, int survivors, String report) {
    String cut = report.substring(0, Math.min(report.length(), MOST_REPORT_CHARS));
    try {
      Frames.write(outcome, RecordCodec.encode(new Outcome(status, survivors, cut), Outcome.class));
    } catch (IOException _) {
      // It has ended, for a reason of its own.
    }
  }

  private void awaitEnd(Runnable action) {
    try {
      int _ = outcome.read(ByteBuffer.allocate(1));
    } catch (IOException _) {
      // A reset says the same.
    }
    action.run();
  }

  /** The spawner's own variables lead there. */
  private static SocketChannel connect(Purpose purpose) throws IOException {
    int port = Integer.parseInt(System.getenv(LaunchProtocol.PORT_VARIABLE));
    int spawner = Integer.parseInt(System.getenv(LaunchProtocol.RANK_VARIABLE));
    byte[] secret = System.getenv(LaunchProtocol.SECRET_VARIABLE).getBytes(UTF_8);
    byte[] hello = RecordCodec.encode(new Hello(spawner, purpose), Hello.class);
    SocketChannel channel =
        SocketChannel.open(new InetSocketAddress(InetAddress.ofLiteral(LaunchProtocol.HOST), port));
    var _ = Handshake.call(channel, LaunchProtocol.PROTOCOL, hello, secret, false).advance();
    return channel;
  }
}
