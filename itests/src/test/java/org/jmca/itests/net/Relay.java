package org.jmca.itests.net;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * One host's half of a relay between two. Ranks listen at 10.2.0.N, which no network carries. The
 * relay takes the calls to the other host's such address, and passes them over 10.1.0.N.
 *
 * <p>The arguments are a folder, its own N and the other's. The first 4 MiB of each stream between
 * the hosts are added to the file {@code tap}. The file {@code damage} says what happens to new
 * connections: a port, a {@link Damage} and the number of bytes before it.
 */
public final class Relay {
  static final int MESSAGES = 7000;
  static final int CONTROL = 7100;

  /** That of the first {@code openPort}. */
  static final int PORT = CONTROL + 1;

  private static final int DAMAGED_BYTES = 40;
  private static final int MOST_TAPPED = 4 << 20;

  enum Damage {
    NONE,
    CHANGE,
    REPLAY,
    CUT
  }

  private Relay() {}

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    for (int port : new int[] {MESSAGES, CONTROL, PORT}) {
      serve("10.2.0." + args[2], "10.1.0." + args[2], port, folder);
      serve("10.1.0." + args[1], "10.2.0." + args[1], port, null);
    }
    System.out.println("relaying");
  }

  private static void serve(String at, String target, int port, Path folder) throws IOException {
    ServerSocket listener = new ServerSocket(port, 50, InetAddress.ofLiteral(at));
    Runnable accepting =
        () -> {
          while (true) {
            try {
              join(listener.accept(), target, port, folder);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        };
    Thread.ofPlatform().start(accepting);
  }

  private static void join(Socket caller, String target, int port, Path folder) throws IOException {
    Socket called;
    try {
      called = new Socket(InetAddress.ofLiteral(target), port);
    } catch (ConnectException _) {
      caller.close();
      return;
    }
    String[] order =
        folder == null ? null : Files.readString(folder.resolve("damage")).split(" ", -1);
    boolean isMeant = order != null && Integer.parseInt(order[0]) == port;
    Damage damage = isMeant ? Damage.valueOf(order[1]) : Damage.NONE;
    int after = isMeant ? Integer.parseInt(order[2]) : 0;
    Thread.ofPlatform().start(() -> carry(caller, called, damage, after, folder));
    Thread.ofPlatform().start(() -> carry(called, caller, damage, after, folder));
  }

  private static void carry(Socket from, Socket to, Damage damage, int after, Path folder) {
    byte[] buffer = new byte[1 << 16];
    long tapped = 0;
    try (from;
        to;
        OutputStream tap =
            folder == null
                ? OutputStream.nullOutputStream()
                : new FileOutputStream(folder.resolve("tap").toFile(), true)) {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      OutputStream out = to.getOutputStream();
      for (long left = damage == Damage.NONE ? Long.MAX_VALUE : after; ; ) {
        if (left == 0) {
          out.write(damaged(in.readNBytes(DAMAGED_BYTES), damage));
          left = Long.MAX_VALUE;
        }
        int count = in.read(buffer, 0, (int) Math.min(buffer.length, left));
        if (count < 0) {
          return;
        }
        if (tapped < MOST_TAPPED) {
          tap.write(buffer, 0, count);
          tapped += count;
        }
        out.write(buffer, 0, count);
        left -= count;
      }
    } catch (IOException _) {
      // One end has hung up, and so does the relay.
    }
  }

  private static byte[] damaged(byte[] bytes, Damage damage) {
    if (damage == Damage.CHANGE && bytes.length > 0) {
      bytes[0] ^= 1;
    }
    return switch (damage) {
      case REPLAY -> ByteBuffer.allocate(2 * bytes.length).put(bytes).put(bytes).array();
      case CUT -> new byte[0];
      default -> bytes;
    };
  }
}
