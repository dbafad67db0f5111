package org.jmca.runtime.control;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jmca.support.thread.Deadline;

/** One attempt to reach a rank. It tries all addresses at once, as some may never answer. */
final class Dialer implements AutoCloseable {

  /** The handshake on a new connection. */
  interface Introduction {
    void check(Connection link) throws IOException;
  }

  private final Map<SocketChannel, InetSocketAddress> trying = new LinkedHashMap<>();
  private final List<String> failures = new ArrayList<>();
  private final Selector selector;

  private Dialer() throws IOException {
    selector = Selector.open();
  }

  /** The first connection that passes the check, which has to keep to the deadline itself. */
  static Connection dial(List<InetSocketAddress> addresses, Deadline deadline, Introduction check)
      throws IOException {
    try (Dialer dialer = new Dialer()) {
      addresses.forEach(dialer::begin);
      return dialer.firstProven(deadline, check);
    }
  }

  private void begin(InetSocketAddress address) {
    try {
      SocketChannel channel = SocketChannel.open();
      trying.put(channel, address);
      try {
        channel.configureBlocking(false);
        channel.connect(address);
        channel.register(selector, SelectionKey.OP_CONNECT);
      } catch (IOException | IllegalArgumentException unusable) {
        giveUp(channel, unusable);
      }
    } catch (IOException noSocket) {
      failures.add(ControlException.reasonOf(noSocket));
    }
  }

  private Connection firstProven(Deadline deadline, Introduction check) throws IOException {
    boolean late = false;
    while (!trying.isEmpty() && !late && !Thread.currentThread().isInterrupted()) {
      // Read first: after a pause of this process, an answer that has come is not late.
      late = deadline.hasPassed();
      for (SocketChannel channel : List.copyOf(trying.keySet())) {
        try {
          if (channel.finishConnect()) {
            channel.keyFor(selector).cancel();
            channel.configureBlocking(true);
            Connection link = new Connection(channel);
            check.check(link);
            trying.remove(channel);
            return link;
          }
        } catch (IOException failure) {
          giveUp(channel, failure);
        }
      }
      if (!trying.isEmpty() && !late) {
        selector.select(_ -> {}, deadline.left().plus(Duration.ofMillis(1)).toMillis());
      }
    }
    trying.values().forEach(address -> failures.add(name(address) + ": no answer"));
    throw new IOException(String.join("; ", failures));
  }

  private void giveUp(SocketChannel channel, Exception failure) throws IOException {
    InetSocketAddress address = trying.remove(channel);
    if (address != null) {
      failures.add(name(address) + ": " + ControlException.reasonOf(failure));
    }
    channel.close();
  }

  private static String name(InetSocketAddress address) {
    return address.getHostString() + " port " + address.getPort();
  }

  @Override
  public void close() throws IOException {
    selector.close();
    for (SocketChannel channel : trying.keySet()) {
      channel.close();
    }
  }
}
