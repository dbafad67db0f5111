package org.jmca.btl.tcp;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.Channel;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/**
 * How sockets are set up.
 *
 * @param sendBuffer in bytes, or 0 to leave it to the system, as for {@code receiveBuffer}
 * @param peerTimeout how long a host may be silent
 */
record Sockets(int sendBuffer, int receiveBuffer, boolean nagle, Duration peerTimeout) {
  private static final int PROBES = 4;

  static ProtocolFamily family(InetAddress address) {
    return address instanceof Inet4Address
        ? StandardProtocolFamily.INET
        : StandardProtocolFamily.INET6;
  }

  static void close(Channel channel) {
    try {
      channel.close();
    } catch (IOException _) {
      // The descriptor is released all the same.
    }
  }

  /** Comes before listening or connecting, since the window's scale is agreed only once. */
  void sizeWindow(NetworkChannel channel) throws IOException {
    if (receiveBuffer > 0) {
      channel.setOption(StandardSocketOptions.SO_RCVBUF, receiveBuffer);
    }
  }

  void configure(SocketChannel channel) throws IOException {
    channel.configureBlocking(false);
    channel.setOption(StandardSocketOptions.TCP_NODELAY, !nagle);
    if (sendBuffer > 0) {
      channel.setOption(StandardSocketOptions.SO_SNDBUF, sendBuffer);
    }
  }

  /**
   * Has the kernel probe the connection while it is idle. The peer's kernel answers, so a peer that
   * is merely stopped, or collecting garbage, is not taken for dead.
   */
  void keepAlive(SocketChannel channel) throws IOException {
    int seconds = (int) peerTimeout.toSeconds();
    int interval = Math.max(1, seconds / (2 * PROBES));
    int probes = Math.min(PROBES, seconds - 1);
    // By name, so that the bundle needs no container to export jdk.net.
    for (SocketOption<?> option : channel.supportedOptions()) {
      switch (option.name()) {
        case "TCP_KEEPIDLE" -> set(channel, option, seconds - probes * interval);
        case "TCP_KEEPINTERVAL" -> set(channel, option, interval);
        case "TCP_KEEPCOUNT" -> set(channel, option, probes);
        default -> {}
      }
    }
    channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
  }

  private static <T> void set(SocketChannel channel, SocketOption<T> option, int value)
      throws IOException {
    channel.setOption(option, option.type().cast(value));
  }
}
