package org.jmca.btl.tcp;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** A connection in its handshake, on the event loop. It ends in one call to its owner. */
final class Opening {
  /** Hears how it ends. */
  interface Owner {
    /** Both ends will use the connection. */
    void opened(Opening opening) throws IOException;

    /** The pair has another connection, and this one is closed. */
    void spare(Opening opening);

    /** It is closed. */
    void failed(Opening opening, String reason);
  }

  private final EventLoop loop;
  private final SocketChannel channel;
  private final Handshake handshake;
  private final Owner owner;
  private final EventLoop.Timer deadline;

  /** The other end has until {@code patience} is over to prove itself. */
  Opening(
      EventLoop loop, SocketChannel channel, Handshake handshake, Duration patience, Owner owner)
      throws IOException {
    this.loop = loop;
    this.channel = channel;
    this.handshake = handshake;
    this.owner = owner;
    loop.watch(channel, SelectionKey.OP_READ, this::advance);
    deadline =
        loop.after(
            patience, () -> drop("its handshake stalled for " + patience.toSeconds() + " s"));
  }

  SocketChannel channel() {
    return channel;
  }

  Hello hello() {
    return handshake.hello();
  }

  boolean isProven() {
    return handshake.isProven();
  }

  void drop(String reason) {
    loop.cancel(deadline);
    Sockets.close(channel);
    owner.failed(this, reason);
  }

  private void advance() {
    try {
      Handshake.Result result = handshake.advance();
      // From here on the other end may start to use it, so it must not be dropped for being slow.
      if (handshake.isProven()) {
        loop.cancel(deadline);
      }
      if (result == Handshake.Result.USE) {
        owner.opened(this);
      } else if (result == Handshake.Result.SPARE) {
        Sockets.close(channel);
        owner.spare(this);
      }
    } catch (IOException failure) {
      drop(String.valueOf(failure.getMessage()));
    }
  }
}
