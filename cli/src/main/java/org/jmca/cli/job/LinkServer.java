package org.jmca.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jmca.support.launch.LaunchMessage;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.launch.TaggedMessage;
import org.jmca.support.net.Acceptor;
import org.jmca.support.net.EventLoop;
import org.jmca.support.net.PortRange;
import org.jmca.support.net.ProvenConnection;
import org.jmca.support.net.Sockets;
import org.jmca.support.wire.Decoder;
import org.jmca.support.wire.FrameReader;
import org.jmca.support.wire.Frames;
import org.jmca.support.wire.RecordCodec;

/** The ranks' connections, on loopback. No connection can make it wait. */
final class LinkServer implements Closeable, Acceptor.Owner {
  /** Connections beyond one for each rank that may be open without having shown the secret. */
  static final int SPARE_CONNECTIONS = 64;

  /** A rank may be suspended at any moment, for any time. */
  private static final Duration NO_LIMIT = Duration.ofDays(365);

  /** What is done with admitted connections. To refuse a link, throw. */
  interface Handler {
    void joined(Link link, int rank) throws ProtocolException;

    void received(Link link, TaggedMessage request) throws ProtocolException;

    void closed(Link link);
  }

  /** Takes the connections of spawned jobs' launchers, which may then block. */
  interface Adopter {
    void adopt(ParentLauncher.Hello hello, SocketChannel channel) throws IOException;
  }

  private final EventLoop loop = new EventLoop();
  private final int port;
  private final byte[] secret;
  private final Handler handler;
  private final Adopter adopter;

  LinkServer(String secret, int size, Handler handler, Adopter adopter) throws IOException {
    this.adopter = adopter;
    this.secret = secret.getBytes(UTF_8);
    this.handler = handler;
    ServerSocketChannel listener =
        PortRange.ANY.listen(InetAddress.ofLiteral(LaunchProtocol.HOST), 0);
    port = ((InetSocketAddress) listener.getLocalAddress()).getPort();
    new Acceptor(loop, LaunchProtocol.PROTOCOL, NO_LIMIT, size + SPARE_CONNECTIONS, this)
        .serve(listener);
  }

  int port() {
    return port;
  }

  /** Waits for traffic, at most this long or until {@link #wake}, and serves it. */
  void serve(long millis) throws IOException {
    loop.runOnce(millis);
  }

  /** Any thread may call this. */
  void wake() {
    loop.wake();
  }

  @Override
  public void prepare(SocketChannel channel) throws IOException {
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  @Override
  public byte[] secret(byte[] hello) {
    return secret;
  }

  @Override
  public void admit(ProvenConnection connection, byte[] hello) throws IOException {
    if (hello.length > Integer.BYTES) {
      loop.release(connection.socket());
      connection.socket().configureBlocking(true);
      adopter.adopt(RecordCodec.decode(hello, ParentLauncher.Hello.class), connection.socket());
      return;
    }
    Link link = new Link(connection.socket());
    try {
      handler.joined(link, new Decoder(hello).int32());
    } catch (ProtocolException refused) {
      link.dropFor(refused);
    }
  }

  @Override
  public void close() throws IOException {
    loop.close();
  }

  /** One rank's connection. */
  final class Link {
    private final SocketChannel channel;
    private final FrameReader reader = new FrameReader();
    private final Queue<ByteBuffer> unsent = new ArrayDeque<>();

    private Link(SocketChannel channel) {
      this.channel = channel;
    }

    void reply(int tag, LaunchMessage answer) {
      unsent.add(Frames.of(new TaggedMessage(tag, answer).encode()));
      flush();
    }

    /** Nothing is read while replies wait, so a peer that does not read cannot pile them up. */
    private void flush() {
      try {
        while (!unsent.isEmpty()) {
          channel.write(unsent.element());
          if (unsent.element().hasRemaining()) {
            break;
          }
          unsent.remove();
        }
        loop.watch(
            channel, unsent.isEmpty() ? SelectionKey.OP_READ : SelectionKey.OP_WRITE, this::serve);
      } catch (IOException _) {
        drop();
      }
    }

    private void serve() {
      flush();
      try {
        while (channel.isOpen() && unsent.isEmpty()) {
          byte[] frame = reader.read(channel, LaunchProtocol.MAX_FRAME_BYTES);
          if (frame == null) {
            return;
          }
          handler.received(this, TaggedMessage.decode(frame));
        }
      } catch (ProtocolException e) {
        dropFor(e);
      } catch (IOException _) {
        drop();
      }
    }

    private void dropFor(ProtocolException reason) {
      reply(0, new LaunchMessage.Refusal(String.valueOf(reason.getMessage())));
      drop();
    }

    private void drop() {
      unsent.clear();
      if (channel.isOpen()) {
        Sockets.close(channel);
        handler.closed(this);
      }
    }
  }
}
