package org.jmca.support.net;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.SocketOption;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.Channel;
import java.nio.channels.SocketChannel;

/** What every user of sockets does to them. */
public final class Sockets {
  private Sockets() {}

  public static ProtocolFamily family(InetAddress address) {
    return address instanceof Inet4Address
        ? StandardProtocolFamily.INET
        : StandardProtocolFamily.INET6;
  }

  /** Whether the other end is at loopback, or at the very address of this end. */
  static boolean staysOnHost(Channel channel) throws IOException {
    return channel instanceof SocketChannel socket
        && socket.getRemoteAddress() instanceof InetSocketAddress other
        && socket.getLocalAddress() instanceof InetSocketAddress own
        && (other.getAddress().isLoopbackAddress() || other.getAddress().equals(own.getAddress()));
  }

  public static void close(Channel channel) {
    try {
      channel.close();
    } catch (IOException _) {
      // The descriptor is released all the same.
    }
  }

  /**
   * Has the kernel probe an idle connection after so many seconds, and give up after the probes.
   */
  public static void keepAlive(SocketChannel channel, int idle, int interval, int probes)
      throws IOException {
    // By name, so that no container need export jdk.net.
    for (SocketOption<?> option : channel.supportedOptions()) {
      switch (option.name()) {
        case "TCP_KEEPIDLE" -> set(channel, option, idle);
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
