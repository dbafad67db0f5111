package org.jmca.btl.tcp;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The effort to reach one peer, on the event loop. Its places are tried in order, each with a short
 * head start on the next, so one that swallows packets costs only that head start.
 */
final class Call implements Handshake.Side {
  /** A handshake fails for passing reasons too: either end was paused, or had too many callers. */
  static final int TRIES = 6;

  private static final Duration HEAD_START = Duration.ofMillis(250);
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(100);

  private final Switchboard board;
  private final Link link;
  private final Hello hello;
  private final List<InetSocketAddress> places;
  private final List<String> failures = new ArrayList<>();
  private int started;
  private boolean answered;
  private boolean deadPath;

  Call(Switchboard board, Link link, Hello hello, List<InetSocketAddress> places) {
    this.board = board;
    this.link = link;
    this.hello = hello;
    this.places = places;
  }

  /** Sets about the next place, if there is need. */
  void proceed() {
    if (started < places.size() && !isOver()) {
      new Attempt(places.get(started++)).connect();
      board.loop().after(HEAD_START, this::proceed);
    }
  }

  @Override
  public byte[] secret(Hello own) {
    return board.rank().secret(link.peer().id());
  }

  @Override
  public boolean chooses(Hello own) {
    return board.choosesFor(link.peer().id());
  }

  @Override
  public boolean takes(Hello own) {
    return !isOver();
  }

  private boolean isOver() {
    return answered || link.isReleased() || (!hello.sentinel() && board.isConnected(link));
  }

  /** The tries at one place. */
  private final class Attempt implements Opening.Owner {
    private final InetSocketAddress place;
    private int tries;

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
      Duration limit = board.sockets().peerTimeout();
      IOException silence = new IOException("silent for " + limit.toSeconds() + " s");
      EventLoop.Timer deadline = board.loop().after(limit, () -> hangUp(channel, silence));
      try {
        board.sockets().sizeWindow(channel);
        board.sockets().configure(channel);
        if (channel.connect(place)) {
          greet(channel, deadline);
        } else {
          board.loop().watch(channel, SelectionKey.OP_CONNECT, () -> greet(channel, deadline));
        }
      } catch (IOException failure) {
        board.loop().cancel(deadline);
        hangUp(channel, failure);
      }
    }

    @Override
    public void opened(Opening opening) throws IOException {
      board.opened(link, opening);
      answered = true;
      if (!hello.sentinel() && !link.peer().sameHost()) {
        Hello second = new Hello(true, hello.id(), hello.caller(), hello.called(), hello.host());
        new Call(board, link, second, List.of(place)).proceed();
      }
    }

    @Override
    public void spare(Opening opening) {
      answered = true;
    }

    @Override
    public void failed(Opening opening, String reason) {
      if (tries < TRIES) {
        board.loop().after(BETWEEN_TRIES, this::connect);
      } else {
        giveUp(reason);
      }
    }

    private void greet(SocketChannel channel, EventLoop.Timer deadline) {
      try {
        if (channel.finishConnect()) {
          board.loop().cancel(deadline);
          if (link.isReleased()) {
            Sockets.close(channel);
            return;
          }
          if (!link.peer().sameHost()) {
            board.sockets().keepAlive(channel);
          }
          Handshake handshake = new Handshake(channel, Call.this);
          handshake.call(hello);
          var _ = new Opening(board.loop(), channel, handshake, board.patience(), this);
        }
      } catch (IOException failure) {
        board.loop().cancel(deadline);
        hangUp(channel, failure);
      }
    }

    private void hangUp(SocketChannel channel, IOException failure) {
      Sockets.close(channel);
      deadPath |= !(failure instanceof ConnectException);
      giveUp(String.valueOf(failure.getMessage()));
    }

    private void giveUp(String reason) {
      failures.add(Address.show(place) + " (" + reason + ")");
      if (failures.size() < places.size()) {
        proceed();
      } else if (!isOver()) {
        board.unreachable(link, hello.sentinel(), deadPath, String.join(", ", failures));
      }
    }
  }
}
