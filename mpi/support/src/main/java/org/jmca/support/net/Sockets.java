package org.jmca.support.net;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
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
}
