package org.jmca.runtime.control;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import org.jmca.support.net.PortRange;

/**
 * Where the control channel and ports listen.
 *
 * @param forOtherHosts on every interface, and not on loopback alone
 * @param firstPort 0 to leave the choice to the system
 * @param ports how many to try
 */
public record ListenSettings(boolean forOtherHosts, int firstPort, int ports) {

  public static final ListenSettings LOOPBACK = new ListenSettings(false, 0, 1);

  /** Listens on the first port that is free. */
  ServerSocketChannel open() throws IOException {
    PortRange range = PortRange.of(firstPort, ports);
    try {
      return range.listen(forOtherHosts ? null : InetAddress.getLoopbackAddress(), 0);
    } catch (IOException failure) {
      throw firstPort == 0 || !(failure.getCause() instanceof BindException)
          ? failure
          : new IOException(
              "no port from %d to %d (mpi_control_port_min, mpi_control_port_range) is free"
                  .formatted(firstPort, range.last()),
              failure);
    }
  }

  /** What peers need in order to call a listener that {@link #open} gave. */
  String addressOf(ServerSocketChannel listener) throws IOException {
    int port = ((InetSocketAddress) listener.getLocalAddress()).getPort();
    return Addresses.publish(port, forOtherHosts);
  }
}
