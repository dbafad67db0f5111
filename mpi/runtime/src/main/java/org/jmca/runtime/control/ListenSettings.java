package org.jmca.runtime.control;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Scope;
import org.jmca.support.net.Interfaces;
import org.jmca.support.net.PortRange;

/**
 * Where the control channel and ports listen: at one port number on each address.
 *
 * @param addresses loopback and then those for other hosts, or else {@link #EVERY_INTERFACE}
 * @param firstPort 0 to leave the choice to the system
 * @param ports how many to try
 */
public record ListenSettings(List<InetAddress> addresses, int firstPort, int ports) {
  public static final List<InetAddress> EVERY_INTERFACE = List.of();
  public static final ListenSettings LOOPBACK =
      new ListenSettings(List.of(InetAddress.getLoopbackAddress()), 0, 1);

  /** The system picks a port for the first address, and another may have that in use. */
  private static final int PICKS = 100;

  public boolean forOtherHosts() {
    return addresses.size() != 1;
  }

  /** Listens on the first port that is free on all addresses. */
  List<ServerSocketChannel> open(Scope scope) throws IOException {
    int last = PortRange.of(firstPort, ports).last();
    for (int tried = 0; ; tried++) {
      int port = firstPort == 0 ? 0 : firstPort + tried;
      Scope attempt = scope.child("the listeners");
      try {
        return listenAt(port, attempt);
      } catch (IOException failure) {
        attempt.close();
        if (!(failure.getCause() instanceof BindException) || (port == 0 && tried == PICKS)) {
          throw failure;
        }
        if (port != 0 && port == last) {
          throw new IOException(
              "no port from %d to %d (mpi_control_port_min, mpi_control_port_range) is free"
                  .formatted(firstPort, last),
              failure);
        }
      }
    }
  }

  /** What peers need in order to call the listeners that {@link #open} gave. */
  String addressOf(List<ServerSocketChannel> listeners) throws IOException {
    List<InetAddress> published =
        addresses.isEmpty()
            ? new Interfaces(List.of(), List.of(), 0).beyondLoopback(Interfaces.ofThisHost())
            : addresses.subList(1, addresses.size());
    return Addresses.publish(portOf(listeners.getFirst()), published);
  }

  private List<ServerSocketChannel> listenAt(int port, Scope scope) throws IOException {
    ServerSocketChannel first =
        scope.own(
            PortRange.of(port, 1).listen(addresses.isEmpty() ? null : addresses.getFirst(), 0));
    List<ServerSocketChannel> listeners = new ArrayList<>(List.of(first));
    for (int i = 1; i < addresses.size(); i++) {
      listeners.add(scope.own(PortRange.of(portOf(first), 1).listen(addresses.get(i), 0)));
    }
    return listeners;
  }

  private static int portOf(ServerSocketChannel listener) throws IOException {
    return ((InetSocketAddress) listener.getLocalAddress()).getPort();
  }
}
