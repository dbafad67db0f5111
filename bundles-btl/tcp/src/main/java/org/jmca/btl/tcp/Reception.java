package org.jmca.btl.tcp;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jmca.spi.MpiError;

/** Answers calls, on the event loop. Whoever does not prove to be a peer is dropped in silence. */
final class Reception implements Opening.Owner, Handshake.Side {
  /** Past this many open handshakes the oldest goes. If that was a peer's, it calls again. */
  static final int MOST_WAITING = 256;

  private final Switchboard board;
  private final Set<Opening> waiting = new LinkedHashSet<>();

  Reception(Switchboard board) {
    this.board = board;
  }

  void accept(ServerSocketChannel listener) {
    SocketChannel channel;
    try {
      channel = listener.accept();
    } catch (IOException failure) {
      // Out of descriptors, most likely. With none to win back, peers would wait in vain.
      if (!dropOldest()) {
        throw new UncheckedIOException("it cannot accept: " + failure.getMessage(), failure);
      }
      return;
    }
    if (channel == null) {
      return;
    }
    if (waiting.size() >= MOST_WAITING) {
      dropOldest();
    }
    try {
      board.sockets().configure(channel);
      waiting.add(
          new Opening(board.loop(), channel, new Handshake(channel, this), board.patience(), this));
    } catch (IOException _) {
      Sockets.close(channel);
    }
  }

  @Override
  public byte[] secret(Hello hello) throws ProtocolException {
    if (hello.called() != board.module()) {
      throw new ProtocolException("it wants another rank");
    }
    try {
      return board.rank().secret(hello.id());
    } catch (MpiError _) {
      throw new ProtocolException("it is no rank that this one knows");
    }
  }

  @Override
  public boolean chooses(Hello hello) {
    return board.choosesFor(hello.id());
  }

  @Override
  public boolean takes(Hello hello) {
    return hello.sentinel() || !board.isConnected(link(hello));
  }

  @Override
  public void opened(Opening opening) throws IOException {
    waiting.remove(opening);
    board.opened(link(opening.hello()), opening);
  }

  @Override
  public void spare(Opening opening) {
    waiting.remove(opening);
  }

  @Override
  public void failed(Opening opening, String reason) {
    waiting.remove(opening);
    board.log().debug("dropped a caller: " + reason);
  }

  private Link link(Hello hello) {
    return board.link(hello.id(), hello.caller(), hello.host());
  }

  private boolean dropOldest() {
    for (Opening opening : waiting) {
      if (!opening.isProven()) {
        opening.drop("too many are waiting");
        return true;
      }
    }
    return false;
  }
}
