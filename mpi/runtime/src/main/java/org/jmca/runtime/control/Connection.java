package org.jmca.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.jmca.support.net.EventLoop;
import org.jmca.support.net.Handshake;
import org.jmca.support.net.KeepAlive;
import org.jmca.support.net.PathProbe;
import org.jmca.support.net.Protocol;
import org.jmca.support.net.ProvenConnection;
import org.jmca.support.net.Sockets;
import org.jmca.support.wire.FrameReader;
import org.jmca.support.wire.Frames;
import org.jmca.support.wire.RecordCodec;

/** One blocking connection. Closing it from another thread ends any wait on it. */
final class Connection implements AutoCloseable {
  static final Protocol PROTOCOL = new Protocol("jmca-control/3", Protocol.Proof.CHALLENGE);

  /** The most bytes in a request or a reply. */
  static final int MAX_BYTES = 64 << 20;

  static final KeepAlive KEEP_ALIVE = new KeepAlive(5, 2, 5);

  /** The hello of the handshake: a proof for one rank opens no other. */
  record Hello(String callersJob, int calledRank) {}

  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Request(String topic, byte[] body) {}

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Response(boolean refused, String reason, byte[] body) {}

  private final SocketChannel channel;
  private final FrameReader reader = new FrameReader();
  private ByteChannel stream;

  /** For a caller, which has yet to {@link #introduce} itself. */
  Connection(SocketChannel channel) {
    this(new ProvenConnection(channel, channel));
  }

  Connection(ProvenConnection proven) {
    this.channel = proven.socket();
    this.stream = proven.stream();
  }

  /** Has a TCP connection send at once, and notice a dead host. */
  static void tune(SocketChannel channel) throws IOException {
    if (channel.getLocalAddress() instanceof InetSocketAddress) {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      KEEP_ALIVE.applyTo(channel);
    }
  }

  /** The caller's side of the handshake. */
  void introduce(Protocol protocol, Hello hello, String secret, boolean sameHost)
      throws IOException {
    tune(channel);
    byte[] words = RecordCodec.encode(hello, Hello.class);
    Handshake handshake =
        Handshake.call(channel, protocol, words, secret.getBytes(UTF_8), !sameHost);
    var _ = handshake.advance();
    stream = handshake.stream();
  }

  /** Closes this if the other host falls silent, even with bytes in flight. For TCP only. */
  PathProbe probePath(EventLoop loop, Consumer<String> onSilence) throws IOException {
    InetSocketAddress place = (InetSocketAddress) channel.getRemoteAddress();
    return PathProbe.start(
        loop,
        place,
        KEEP_ALIVE,
        reason -> {
          onSilence.accept(reason);
          close();
        });
  }

  void request(String topic, byte[] body) throws IOException {
    write(new Request(topic, body), Request.class);
  }

  Request readRequest() throws IOException {
    return read(Request.class);
  }

  void answer(byte[] body) throws IOException {
    write(new Response(false, "", body), Response.class);
  }

  void refuse(String reason) throws IOException {
    write(new Response(true, reason, new byte[0]), Response.class);
  }

  Reply<byte[]> readReply(int rank) throws IOException {
    Response response = read(Response.class);
    return response.refused()
        ? Reply.refused(rank, response.reason())
        : new Reply<>(rank, response.body(), null);
  }

  boolean isOpen() {
    return channel.isOpen();
  }

  /** Ends a wait for the next request, and lets a reply that is under way leave. */
  void stopReading() {
    try {
      channel.shutdownInput();
    } catch (IOException alreadyBroken) {
      close();
    }
  }

  @Override
  public void close() {
    Sockets.close(channel);
  }

  private <T> T read(Class<T> type) throws IOException {
    return RecordCodec.decode(requireNonNull(reader.read(stream, MAX_BYTES)), type);
  }

  private <T> void write(T value, Class<T> type) throws IOException {
    byte[] message = RecordCodec.encode(value, type);
    if (message.length > MAX_BYTES) {
      throw new ControlException(
          "a message of " + message.length + " bytes; the limit is " + MAX_BYTES);
    }
    Frames.write(stream, message);
  }
}
