package org.jmca.support.net;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;

/** A range of ports to listen on, ends included. */
public record PortRange(int first, int last) {
  /** Leaves the choice to the system. */
  public static final PortRange ANY = new PortRange(0, 0);

  public static final int HIGHEST = 65_535;

  // Every rank of a large job may call at once. The system lowers it to its own limit.
  private static final int BACKLOG = 4096;

  /** So many ports from the first on, or any if that is 0. */
  public static PortRange of(int first, int count) {
    return first == 0 ? ANY : new PortRange(first, Math.min(HIGHEST, first + count - 1));
  }

  /**
   * Listens on the first port that is free.
   *
   * @param address null for all of the host's
   * @param receiveBuffer of each connection, in bytes; 0 leaves it to the system
   */
  public ServerSocketChannel listen(@Nullable InetAddress address, int receiveBuffer)
      throws IOException {
    for (int port = first; ; port++) {
      ServerSocketChannel listener =
          address == null
              ? ServerSocketChannel.open()
              : ServerSocketChannel.open(Sockets.family(address));
      try {
        if (receiveBuffer > 0) {
          listener.setOption(StandardSocketOptions.SO_RCVBUF, receiveBuffer);
        }
        return listener.bind(new InetSocketAddress(address, port), BACKLOG);
      } catch (IOException failure) {
        listener.close();
        if (port == last || !(failure instanceof BindException)) {
          String where = address == null ? "" : " on " + address.getHostAddress();
          String range = last == 0 ? "" : " at a port from " + first + " to " + last;
          throw new IOException(
              "cannot listen" + where + range + ": " + failure.getMessage(), failure);
        }
      }
    }
  }
}
