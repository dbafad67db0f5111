package org.jmca.btl.tcp;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jmca.spi.MpiError;
import org.jmca.support.net.EventLoop;
import org.jmca.support.net.Handshake;
import org.jmca.support.net.KeepAlive;
import org.jmca.support.net.PathProbe;
import org.jmca.support.net.PendingHandshake;
import org.jmca.support.net.ProvenConnection;
import org.jmca.support.net.Sockets;
import org.jspecify.annotations.Nullable;

/**
 * The effort to reach one peer, on the event loop. Its places are tried in order, each with a short
 * head start on the next, so one that swallows packets costs only that head start. Between hosts
 * the effort is for one of the {@link Sentinels}, and a second follows at the place that has
 * answered.
 */
final class Connector {
  /** A handshake fails for passing reasons too: either end was paused, or had too many callers. */
  static final int TRIES = 6;

  private static final Duration HEAD_START = Duration.ofMillis(250);
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(100);

  /** Soon after, the kernel gives up, with the same exception as for a refusal. */
  private static final Duration LONGEST_CALL = Duration.ofMinutes(2);

  private static final Duration NO_LIMIT = Duration.ofDays(365);

  private final LinkTable links;
  private final Link link;
  private final Hello hello;
  private final List<InetSocketAddress> places;
  private final List<String> failures = new ArrayList<>();
  private int started;
  private boolean answered;
  private boolean deadPath;

  Connector(LinkTable links, Link link, Hello hello, List<InetSocketAddress> places) {
    this.links = links;
    this.link = link;
    this.hello = hello;
    this.places = places;
  }

  /** Sets about the next place, if there is need. */
  void proceed() {
    if (started < places.size() && !isOver()) {
      new Attempt(places.get(started++)).connect();
      links.loop().after(HEAD_START, this::proceed);
    }
  }

  private boolean isOver() {
    return answered || link.isReleased() || links.isConnected(link);
  }

  /** The tries at one place. */
  private final class Attempt implements PendingHandshake.Listener, Tiebreak.Side {
    private final InetSocketAddress place;
    private int tries;
    private EventLoop.@Nullable Timer deadline;
    private boolean isSentinel;
    private @Nullable PathProbe probe;

    Attempt(InetSocketAddress place) {
      this.place = place;
    }

    void connect() {
      if (isOver()) {
        return;
      }
      tries++;

      SocketChannel channel;
      try {
        channel = SocketChannel.open(Sockets.family(place.getAddress()));
      } catch (IOException | UnsupportedOperationException failure) {
        giveUp(String.valueOf(failure.getMessage()));
        return;
      }
      try {
        links.sockets().sizeWindow(channel);
        links.sockets().configure(channel);
        channel.connect(place);
        links.loop().watch(channel, SelectionKey.OP_CONNECT, () -> lookForAnswer(channel));
      } catch (IOException failure) {
        hangUp(channel, failure);
        return;
      }
      Duration limit = Collections.min(List.of(links.sockets().peerTimeout(), LONGEST_CALL));
      deadline = links.loop().after(limit, () -> timeIsUp(channel, limit));
      lookForAnswer(channel);
    }

    @Override
    public void proven(ProvenConnection connection, byte[] own) throws IOException {
      Tiebreak.asCaller(links.loop(), connection, this);
    }

    @Override
    public boolean chooses() {
      return hello.sentinel() || links.choosesFor(link.peer().id());
    }

    @Override
    public boolean takes() {
      return !isOver();
    }

    @Override
    public void use(ProvenConnection connection) throws IOException {
      if (hello.sentinel()) {
        links.guard(link, connection.socket(), probe);
        isSentinel = true;
        new Connector(links, link, hello.forTraffic(), List.of(place)).proceed();
      } else {
        links.opened(link, connection, true);
      }
      answered = true;
    }

    @Override
    public void spare() {
      stopProbing();
      answered = true;
    }

    @Override
    public void failed(String reason) {
      stopProbing();
      if (tries < TRIES) {
        links.loop().after(BETWEEN_TRIES, this::connect);
      } else {
        giveUp(reason);
      }
    }

    /** After a pause of this process, the answer may have come unseen. */
    private void timeIsUp(SocketChannel channel, Duration limit) {
      lookForAnswer(channel);
      if (channel.isOpen() && !channel.isConnected()) {
        hangUp(channel, new IOException("silent for " + limit.toSeconds() + " s"));
      }
    }

    private void lookForAnswer(SocketChannel channel) {
      try {
        if (channel.finishConnect()) {
          dropDeadline();
          greet(channel);
        }
      } catch (MpiError forgotten) {
        hangUp(channel, new IOException(forgotten.detail(), forgotten));
      } catch (IOException failure) {
        hangUp(channel, failure);
      }
    }

    private void greet(SocketChannel channel) throws IOException {
      if (link.isReleased()) {
        Sockets.close(channel);
        return;
      }
      KeepAlive keepAlive = links.sockets().keepAlive();
      if (!link.peer().sameHost()) {
        keepAlive.applyTo(channel);
      }
      if (hello.sentinel()) {
        probe = PathProbe.start(links.loop(), place, keepAlive, this::fellSilent);
      }
      byte[] secret = links.rank().secret(link.peer().id());
      Handshake handshake =
          Handshake.call(
              channel, links.protocol(), hello.encode(), secret, !link.peer().sameHost());
      // Its host has taken the call, so a silent peer is only paused, and must not count as dead.
      Duration patience = links.rank().survivesFailures() ? NO_LIMIT : links.patience();
      var _ = new PendingHandshake(links.loop(), channel, handshake, patience, this);
    }

    private void dropDeadline() {
      if (deadline != null) {
        links.loop().cancel(deadline);
      }
    }

    private void fellSilent(String reason) {
      // A connection to another of its places may serve the link.
      if (isSentinel || !isOver()) {
        links.pathDied(link, reason);
      }
    }

    private void stopProbing() {
      if (probe != null) {
        probe.cancel();
      }
    }

    private void hangUp(SocketChannel channel, IOException failure) {
      dropDeadline();
      stopProbing();
      Sockets.close(channel);
      deadPath |= !(failure instanceof ConnectException);
      giveUp(String.valueOf(failure.getMessage()));
    }

    private void giveUp(String reason) {
      failures.add(Address.show(place) + " (" + reason + ")");
      if (failures.size() < places.size()) {
        proceed();
      } else if (!isOver()) {
        links.unreachable(link, deadPath, String.join(", ", failures));
      }
    }
  }
}
