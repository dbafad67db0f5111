package org.jmca.runtime.control;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;

/**
 * Where the control channel and the hatches listen.
 *
 * @param forOtherHosts on every interface, and not on loopback alone
 * @param firstPort 0 to leave the choice to the system
 * @param ports how many to try
 */
public record Listening(boolean forOtherHosts, int firstPort, int ports) {
  public static final int HIGHEST_PORT = 65_535;
  public static final Listening LOOPBACK = new Listening(false, 0, 1);

  private static final int BACKLOG = 1024;

  /** Listens on the first port that is free. */
  ServerSocketChannel open() throws IOException {
    InetAddress where = forOtherHosts ? null : InetAddress.getLoopbackAddress();
    int last = firstPort == 0 ? 0 : Math.min(HIGHEST_PORT, firstPort + ports - 1);
    for (int port = firstPort; ; port++) {
      ServerSocketChannel listener = ServerSocketChannel.open();
      try {
        return listener.bind(new InetSocketAddress(where, port), BACKLOG);
      } catch (IOException failure) {
        listener.close();
        if (port == 0 || !(failure instanceof BindException)) {
          throw failure;
        }
        if (port == last) {
          throw new IOException(
              "no port from %d to %d (mpi_control_port_min, mpi_control_port_range) is free"
                  .formatted(firstPort, last),
              failure);
        }
      }
    }
  }

  /** What peers need in order to call a listener that {@link #open} gave. */
  String addressOf(ServerSocketChannel listener) throws IOException {
    int port = ((InetSocketAddress) listener.getLocalAddress()).getPort();
    return Addresses.publish(port, forOtherHosts);
  }
}
