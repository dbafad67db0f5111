package org.jmca.support.net;

import java.io.IOException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/**
 * Has the kernel probe a connection that has nothing in flight. The other host's kernel answers, so
 * a peer that is merely stopped, or collecting garbage, is not taken for dead.
 *
 * @param idle the seconds before the first probe
 * @param interval the seconds that each probe waits for its answer
 */
public record KeepAlive(int idle, int interval, int probes) {
  /** How long a host may be silent. */
  public Duration limit() {
    return Duration.ofSeconds(idle + (long) interval * probes);
  }

  public void applyTo(SocketChannel channel) throws IOException {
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
