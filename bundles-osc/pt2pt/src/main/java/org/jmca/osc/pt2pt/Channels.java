package org.jmca.osc.pt2pt;

import java.util.BitSet;
import java.util.Objects;
import org.jmca.spi.Progress;
import org.jmca.spi.btl.Route;
import org.jmca.spi.osc.Accumulator;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.Signal;
import org.jspecify.annotations.Nullable;

/** What a window keeps for each member that it has dealt with. Used under the lock. */
final class Channels implements Progress.Source {
  /** Both directions between this member and another, or itself. */
  static final class Channel {
    final Outbox outbox;
    final Origin origin;
    final Target target;
    final long[] signals = new long[Signal.values().length];

    private Channel(Outbox outbox, Origin origin, Target target) {
      this.outbox = outbox;
      this.origin = origin;
      this.target = target;
    }
  }

  private final OscContext window;
  private final Progress progress;
  private final Accumulator accumulator = new Accumulator();
  private final @Nullable Channel[] channels;
  private final BitSet backlogged = new BitSet();

  Channels(OscContext window) {
    this.window = window;
    this.progress = window.rank().progress();
    this.channels = new Channel[window.comm().size()];
  }

  @Nullable Channel ifUsed(int member) {
    return channels[member];
  }

  Channel to(int member) {
    Channel channel = channels[member];
    if (channel == null) {
      Route route = window.rank().route(window.comm().local().peer(member));
      Outbox outbox =
          new Outbox(route, window.number(member), window.comm().rank(), () -> retry(member));
      channel =
          new Channel(outbox, new Origin(member, outbox), new Target(window, outbox, accumulator));
      channels[member] = channel;
    }
    return channel;
  }

  /** Sends what routes have refused. */
  @Override
  public int poll() {
    int sent = 0;
    for (int at = backlogged.nextSetBit(0); at >= 0; at = backlogged.nextSetBit(at + 1)) {
      Channel channel = Objects.requireNonNull(channels[at]);
      sent += channel.outbox.drain();
      channel.origin.settle();
      backlogged.set(at, !channel.outbox.isEmpty());
    }
    if (backlogged.isEmpty()) {
      progress.deactivate(this);
    }
    return sent;
  }

  private void retry(int member) {
    if (backlogged.isEmpty()) {
      progress.activate(this);
    }
    backlogged.set(member);
  }
}
