package org.jmca.cli.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.StandardSocketOptions;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Callable;
import org.jmca.support.net.Sockets;

/**
 * Continues a host's own sockets through a {@link HelperChannel}, so that launching needs no port.
 */
public final class Tunnels {
  private static final int BUFFER_BYTES = 8192;

  private Tunnels() {}

  /**
   * Announces each connection of a listener to the other end, until the listener closes.
   *
   * @param kind a name that no other listener on this channel has
   * @param beforeEnd runs when a connection has ended, before the other end hears of that
   */
  public static void accept(
      ServerSocketChannel listener, String kind, HelperChannel channel, Runnable beforeEnd) {
    inBackground(
        () -> {
          try {
            for (long count = 0; ; count++) {
              SocketChannel socket = listener.accept();
              channel.send(new HelperMessage.Connected(kind + " " + count));
              join(socket, kind + " " + count, channel, beforeEnd);
            }
          } catch (IOException _) {
            Sockets.close(listener); // So that callers are refused, and do not wait.
          }
        });
  }

  /** Connects the other end's tunnel to a socket here, or ends it if nothing listens. */
  public static void connect(String tunnel, Callable<SocketChannel> target, HelperChannel channel) {
    inBackground(
        () -> {
          try {
            join(target.call(), tunnel, channel, () -> {});
          } catch (Exception _) {
            channel.streams().finishWriting(tunnel);
            channel.streams().finishReading(tunnel);
          }
        });
  }

  private static void join(
      SocketChannel socket, String tunnel, HelperChannel channel, Runnable beforeEnd)
      throws IOException {
    if (socket.supportedOptions().contains(StandardSocketOptions.TCP_NODELAY)) {
      socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
    }
    OutputStream there = channel.streams().to(tunnel);
    inBackground(
        () -> {
          copy(Channels.newInputStream(socket), there);
          beforeEnd.run();
          channel.streams().finishWriting(tunnel);
        });
    inBackground(
        () -> {
          copy(channel.streams().from(tunnel), Channels.newOutputStream(socket));
          Sockets.close(socket);
          channel.streams().finishReading(tunnel);
        });
  }

  /** Until either side ends, which its own reader or writer reports if that matters. */
  public static void copy(InputStream in, OutputStream out) {
    byte[] buffer = new byte[BUFFER_BYTES];
    try {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        out.write(buffer, 0, count);
        out.flush();
      }
    } catch (IOException _) {
      // The same as an end.
    }
  }

  public static void end(OutputStream out) {
    try {
      out.close();
    } catch (IOException _) {
      // Its reader has gone.
    }
  }

  public static void inBackground(Runnable task) {
    Thread.ofPlatform().daemon().name("jmca-relay").start(task);
  }
}
