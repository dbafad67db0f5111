package org.jmca.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.SequencedSet;
import org.jmca.support.launch.Frame;
import org.jmca.support.launch.Frame.Kind;
import org.jmca.support.launch.FrameReader;
import org.jmca.support.launch.LaunchProtocol;

/**
 * The ranks' connections, on loopback. It admits only those that show the job's secret, and no
 * connection can make it wait.
 */
final class LinkServer implements Closeable {
  /** Connections beyond one for each rank that may be open without having shown the secret. */
  static final int SPARE_CONNECTIONS = 64;

  /** What is done with the frames of admitted connections. */
  interface Handler {
    /** The first frame of a link is its HELLO. To refuse a link, throw. */
    void received(Link link, Frame frame) throws ProtocolException;

    void closed(Link link);
  }

  private final Selector selector = Selector.open();
  private final ServerSocketChannel listener =
      ServerSocketChannel.open(StandardProtocolFamily.INET);
  private final SequencedSet<Link> strangers = new LinkedHashSet<>();
  private final int maxStrangers;
  private final byte[] secret;
  private final Handler handler;

  LinkServer(String secret, int size, Handler handler) throws IOException {
    this.secret = secret.getBytes(UTF_8);
    this.maxStrangers = size + SPARE_CONNECTIONS;
    this.handler = handler;
    listener.bind(
        new InetSocketAddress(InetAddress.ofLiteral(LaunchProtocol.HOST), 0), maxStrangers);
    listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
  }

  int port() throws IOException {
    return ((InetSocketAddress) listener.getLocalAddress()).getPort();
  }

  /** Waits for traffic, at most this long or until {@link #wake}, and serves it. */
  void serve(long millis) throws IOException {
    selector.select(millis);
    List<SelectionKey> ready = new ArrayList<>(selector.selectedKeys());
    selector.selectedKeys().clear();
    for (SelectionKey key : ready) {
      if (key.attachment() instanceof Link link) {
        link.serve();
      } else {
        accept();
      }
    }
  }

  /** Any thread may call this. */
  void wake() {
    selector.wakeup();
  }

  @Override
  public void close() throws IOException {
    for (SelectionKey key : List.copyOf(selector.keys())) {
      key.channel().close();
    }
    selector.close();
  }

  private void accept() throws IOException {
    SocketChannel channel = listener.accept();
    if (channel != null) {
      strangers.add(new Link(channel));
      if (strangers.size() > maxStrangers) {
        strangers.getFirst().drop();
      }
    }
  }

  /** One connection. */
  final class Link {
    private final SocketChannel channel;
    private final SelectionKey key;
    private final FrameReader reader = new FrameReader();
    private final Queue<ByteBuffer> unsent = new ArrayDeque<>();
    private boolean admitted;

    private Link(SocketChannel channel) throws IOException {
      this.channel = channel;
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
      this.key = channel.register(selector, SelectionKey.OP_READ, this);
    }

    void reply(int tag, Object... fields) {
      send(Frame.of(Kind.REPLY, tag, fields));
    }

    void refuse(int tag, String reason) {
      send(Frame.of(Kind.REFUSAL, tag, reason));
    }

    private void send(Frame frame) {
      unsent.add(frame.encode());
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
        if (key.isValid()) {
          key.interestOps(unsent.isEmpty() ? SelectionKey.OP_READ : SelectionKey.OP_WRITE);
        }
      } catch (IOException _) {
        drop();
      }
    }

    private void serve() {
      flush();
      try {
        while (channel.isOpen() && unsent.isEmpty()) {
          int limit = admitted ? LaunchProtocol.MAX_FRAME_BYTES : LaunchProtocol.MAX_HELLO_BYTES;
          Frame frame = reader.read(channel, limit);
          if (frame == null) {
            return;
          }
          if (!admitted) {
            admit(frame);
          }
          handler.received(this, frame);
        }
      } catch (ProtocolException e) {
        if (admitted) {
          refuse(0, String.valueOf(e.getMessage()));
        }
        drop();
      } catch (IOException _) {
        drop();
      }
    }

    private void admit(Frame hello) throws ProtocolException {
      if (hello.kind() != Kind.HELLO || !MessageDigest.isEqual(secret, hello.bytes(1))) {
        throw new ProtocolException("a stranger");
      }
      admitted = true;
      strangers.remove(this);
      if (!hello.text(0).equals(LaunchProtocol.NAME)) {
        throw new ProtocolException("it speaks " + LaunchProtocol.NAME + ", not " + hello.text(0));
      }
    }

    private void drop() {
      strangers.remove(this);
      unsent.clear();
      if (channel.isOpen()) {
        try {
          channel.close();
        } catch (IOException _) {
          // It is closed all the same.
        }
        handler.closed(this);
      }
    }
  }
}
