package org.jmca.support.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/**
 * Answers calls on an event loop, and passes on those that prove themselves. No stranger can make
 * it wait: when too many are in their handshakes, the oldest is dropped.
 */
public final class Acceptor {
  /** Whose calls they are. Its methods run on the loop. */
  public interface Owner {
    /** Sets a new connection's options. */
    default void prepare(SocketChannel channel) throws IOException {}

    /** See {@link Handshake.Secrets}. */
    byte[] secret(byte[] hello) throws ProtocolException;

    /** Takes a proven connection, which the loop still watches. If this throws, that is closed. */
    void admit(ProvenConnection connection, byte[] hello) throws IOException;

    /** A caller has been turned away. */
    default void dropped(String reason) {}
  }

  private final EventLoop loop;
  private final Protocol protocol;
  private final Duration patience;
  private final int mostUnproven;
  private final Owner owner;
  private final SequencedMap<SocketChannel, PendingHandshake> unproven = new LinkedHashMap<>();

  /** A caller has until {@code patience} is over to prove itself. */
  public Acceptor(
      EventLoop loop, Protocol protocol, Duration patience, int mostUnproven, Owner owner) {
    this.loop = loop;
    this.protocol = protocol;
    this.patience = patience;
    this.mostUnproven = mostUnproven;
    this.owner = owner;
  }

  /** Serves a listener. If that cannot accept, the loop gets an {@link UncheckedIOException}. */
  public void serve(ServerSocketChannel listener) throws IOException {
    loop.watch(listener.configureBlocking(false), SelectionKey.OP_ACCEPT, () -> accept(listener));
  }

  private void accept(ServerSocketChannel listener) {
    SocketChannel channel;
    try {
      channel = listener.accept();
    } catch (IOException failure) {
      // Out of descriptors, most likely. With none to win back, peers would wait in vain.
      if (unproven.isEmpty()) {
        throw new UncheckedIOException("it cannot accept: " + failure.getMessage(), failure);
      }
      dropOldest();
      return;
    }
    if (channel != null) {
      if (unproven.size() >= mostUnproven) {
        dropOldest();
      }
      greet(channel);
    }
  }

  private void greet(SocketChannel channel) {
    PendingHandshake.Listener outcome =
        new PendingHandshake.Listener() {
          @Override
          public void proven(ProvenConnection proven, byte[] hello) throws IOException {
            unproven.remove(channel);
            owner.admit(proven, hello);
          }

          @Override
          public void failed(String reason) {
            unproven.remove(channel);
            owner.dropped(reason);
          }
        };
    try {
      channel.configureBlocking(false);
      owner.prepare(channel);
      Handshake handshake = Handshake.answer(channel, protocol, owner::secret);
      unproven.put(channel, new PendingHandshake(loop, channel, handshake, patience, outcome));
    } catch (IOException _) {
      Sockets.close(channel);
    }
  }

  private void dropOldest() {
    unproven.firstEntry().getValue().drop("too many are waiting");
  }
}
