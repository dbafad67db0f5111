package org.jmca.btl.tcp;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;

/** A range of ports to listen on, ends included. */
record Ports(int first, int last) {
  /** Leaves the choice to the system. */
  static final Ports ANY = new Ports(0, 0);

  static final int HIGHEST = 65_535;

  // Every rank of a large job may call at once. The system lowers it to its own limit.
  private static final int BACKLOG = 4096;

  /** Listens on the first port that is free. */
  ServerSocketChannel listen(InetAddress address, Sockets sockets) throws IOException {
    for (int port = first; ; port++) {
      ServerSocketChannel listener = ServerSocketChannel.open(Sockets.family(address));
      try {
        sockets.sizeWindow(listener);
        listener.bind(new InetSocketAddress(address, port), BACKLOG).configureBlocking(false);
        return listener;
      } catch (IOException failure) {
        listener.close();
        if (port == last || !(failure instanceof BindException)) {
          String range = last == 0 ? "" : " at a port from " + first + " to " + last;
          throw new IOException(
              "cannot listen on " + address.getHostAddress() + range + ": " + failure.getMessage(),
              failure);
        }
      }
    }
  }
}
