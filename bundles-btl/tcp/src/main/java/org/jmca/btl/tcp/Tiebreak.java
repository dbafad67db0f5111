package org.jmca.btl.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import org.jmca.support.net.EventLoop;
import org.jmca.support.net.ProvenConnection;
import org.jmca.support.net.Sockets;

/**
 * Two ranks may call each other at once, and at several addresses. One of the two chooses for both:
 * it uses the first connection that is proven, and calls the others spare. Among the {@link
 * Sentinels}, that is always the caller.
 *
 * <pre>
 * caller                               called
 *   | &lt;-- USE, SPARE or CHOOSE --------- |
 *   | --- USE or SPARE, after CHOOSE --&gt; |
 * </pre>
 *
 * <p>It has no time limit, since the end that has chosen may already be using the connection.
 */
final class Tiebreak {
  /** One end's module. Exactly one of the last three methods ends the tiebreak. */
  interface Side {
    boolean chooses();

    /** Asked of the end that chooses: whether to use this connection. */
    boolean takes();

    void use(ProvenConnection connection) throws IOException;

    /** The pair has another connection, and this one is closed. */
    void spare();

    /** It is closed. */
    void failed(String reason);
  }

  private static final byte USE = 'U';
  private static final byte SPARE = 'S';
  private static final byte CHOOSE = 'C';

  private final ProvenConnection connection;
  private final Side side;

  private Tiebreak(ProvenConnection connection, Side side) {
    this.connection = connection;
    this.side = side;
  }

  static void asCaller(EventLoop loop, ProvenConnection connection, Side side) throws IOException {
    loop.watch(connection.socket(), SelectionKey.OP_READ, new Tiebreak(connection, side)::hear);
  }

  static void asCalled(EventLoop loop, ProvenConnection connection, Side side) throws IOException {
    Tiebreak tiebreak = new Tiebreak(connection, side);
    if (side.chooses()) {
      tiebreak.choose();
    } else {
      tiebreak.say(CHOOSE);
      loop.watch(connection.socket(), SelectionKey.OP_READ, tiebreak::hear);
    }
  }

  private void hear() {
    ByteBuffer word = ByteBuffer.allocate(1);
    try {
      int read = connection.stream().read(word);
      if (read < 0) {
        throw new EOFException("it hung up in the handshake");
      } else if (read > 0) {
        obey(word.get(0));
      }
    } catch (IOException failure) {
      Sockets.close(connection.socket());
      side.failed(String.valueOf(failure.getMessage()));
    }
  }

  private void obey(byte word) throws IOException {
    if (side.chooses() && word == CHOOSE) {
      choose();
    } else if (!side.chooses() && (word == USE || word == SPARE)) {
      end(word == USE);
    } else {
      throw new ProtocolException("it ended the handshake with the byte " + word);
    }
  }

  private void choose() throws IOException {
    boolean use = side.takes();
    say(use ? USE : SPARE);
    end(use);
  }

  private void end(boolean use) throws IOException {
    if (use) {
      side.use(connection);
    } else {
      Sockets.close(connection.socket());
      side.spare();
    }
  }

  private void say(byte word) throws IOException {
    if (connection.stream().write(ByteBuffer.wrap(new byte[] {word})) == 0) {
      throw new IOException("its socket did not take the handshake");
    }
  }
}
