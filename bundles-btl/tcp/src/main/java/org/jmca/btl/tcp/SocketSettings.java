package org.jmca.btl.tcp;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.NetworkChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.jmca.support.net.KeepAlive;

/**
 * How sockets are set up.
 *
 * @param sendBuffer in bytes, or 0 to leave it to the system, as for {@code receiveBuffer}
 * @param peerTimeout how long a host may be silent
 */
record SocketSettings(int sendBuffer, int receiveBuffer, boolean nagle, Duration peerTimeout) {
  private static final int PROBES = 4;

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

  /** Gives a host up after {@link #peerTimeout}. */
  KeepAlive keepAlive() {
    int seconds = (int) peerTimeout.toSeconds();
    int interval = Math.max(1, seconds / (2 * PROBES));
    int probes = Math.min(PROBES, seconds - 1);
    return new KeepAlive(seconds - probes * interval, interval, probes);
  }
}
