package org.jmca.support.net;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** A connection in its handshake, on an event loop. It ends in one call to its listener. */
public final class PendingHandshake {
  /** Hears how it ends. */
  public interface Listener {
    /** The channel is now the listener's, unless this throws: {@link #failed} then follows. */
    void proven(ProvenConnection connection, byte[] hello) throws IOException;

    /** The channel has been closed. */
    void failed(String reason);
  }

  private final EventLoop loop;
  private final SocketChannel channel;
  private final Handshake handshake;
  private final Listener listener;
  private final EventLoop.Timer deadline;

  /** The other end has until {@code patience} is over to prove itself. */
  public PendingHandshake(
      EventLoop loop,
      SocketChannel channel,
      Handshake handshake,
      Duration patience,
      Listener listener)
      throws IOException {
    this.loop = loop;
    this.channel = channel;
    this.handshake = handshake;
    this.listener = listener;
    loop.watch(channel, SelectionKey.OP_READ, this::advance);
    deadline =
        loop.after(
            patience, () -> drop("its handshake stalled for " + patience.toSeconds() + " s"));
  }

  void drop(String reason) {
    loop.cancel(deadline);
    Sockets.close(channel);
    listener.failed(reason);
  }

  private void advance() {
    try {
      if (handshake.advance()) {
        loop.cancel(deadline);
        listener.proven(new ProvenConnection(channel, handshake.stream()), handshake.hello());
      }
    } catch (IOException failure) {
      drop(String.valueOf(failure.getMessage()));
    }
  }
}
