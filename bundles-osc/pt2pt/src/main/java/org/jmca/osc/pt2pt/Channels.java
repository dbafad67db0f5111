package org.jmca.osc.pt2pt;

import java.util.BitSet;
import java.util.Objects;
import java.util.function.Supplier;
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
    // Apart, as a request may be held back for an answer, and both members may be in that state.
    final Outbox requests;
    final Outbox answers;
    final Origin origin;
    final Target target;
    final long[] signals = new long[Signal.values().length];

    private Channel(Outbox requests, Outbox answers, Origin origin, Target target) {
      this.requests = requests;
      this.answers = answers;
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
      Route route = window.route(member);
      Supplier<Outbox> outbox =
          () -> new Outbox(route, window.number(member), window.comm().rank(), () -> retry(member));
      Outbox requests = outbox.get();
      Outbox answers = outbox.get();
      Origin origin = new Origin(member, requests, new FlowControl(channels.length));
      channel = new Channel(requests, answers, origin, new Target(window, answers, accumulator));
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
      sent += channel.answers.drain() + channel.requests.drain();
      channel.origin.settle();
      backlogged.set(at, !channel.answers.isEmpty() || !channel.requests.isEmpty());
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
