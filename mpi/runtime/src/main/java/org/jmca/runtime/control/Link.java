package org.jmca.runtime.control;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Map;

/**
 * One blocking connection. Closing it from another thread ends any wait on it.
 *
 * <pre>
 * request: | length (4) | message of topic, request |
 * reply:   | length (4) | message of "answer", answer |  or  | length (4) | "refusal", reason |
 * </pre>
 */
final class Link implements AutoCloseable {
  // A silent host is given up after 5 + 5 * 2 seconds.
  private static final Map<String, Integer> KEEP_ALIVE =
      Map.of("TCP_KEEPIDLE", 5, "TCP_KEEPINTERVAL", 2, "TCP_KEEPCOUNT", 5);
  private static final String ANSWER = "answer";
  private static final String REFUSAL = "refusal";
  private static final int BUFFER_BYTES = 512;

  private final SocketChannel channel;
  private final DataInputStream in;
  private final DataOutputStream out;
  private boolean guest;

  Link(SocketChannel channel) {
    this.channel = channel;
    this.in = new DataInputStream(Channels.newInputStream(channel));
    this.out =
        new DataOutputStream(
            new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES));
  }

  /** Has a TCP connection send at once, and notice a dead host. */
  @SuppressWarnings("unchecked") // Found by name, so that no container need export jdk.net.
  void tune() throws IOException {
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
    for (SocketOption<?> option : channel.supportedOptions()) {
      Integer value = KEEP_ALIVE.get(option.name());
      if (value != null) {
        channel.setOption((SocketOption<Integer>) option, value);
      }
    }
  }

  byte[] readBytes(int count) throws IOException {
    // It grows with what arrives, not with what was announced.
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new EOFException("the connection was closed");
    }
    return bytes;
  }

  void writeBytes(byte[] bytes) throws IOException {
    out.write(bytes);
    out.flush();
  }

  Message read() throws IOException {
    int length = ByteBuffer.wrap(readBytes(Integer.BYTES)).getInt();
    Message.requireWithinLimit(Integer.toUnsignedLong(length));
    return Message.decode(readBytes(length));
  }

  void write(byte[] encoded) throws IOException {
    out.writeInt(encoded.length);
    writeBytes(encoded);
  }

  Reply readReply(int rank) throws IOException {
    Message reply = read();
    return reply.text(0).equals(ANSWER)
        ? new Reply(rank, reply.message(1), null)
        : Reply.refused(rank, reply.text(1));
  }

  static byte[] request(String topic, Message request) {
    return Message.of(topic, request).encode();
  }

  static byte[] answer(Message answer) {
    return Message.of(ANSWER, answer).encode();
  }

  static byte[] refusal(String reason) {
    return Message.of(REFUSAL, reason).encode();
  }

  /** The caller belongs to another job. */
  void markAsGuest() {
    guest = true;
  }

  boolean isGuest() {
    return guest;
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
    try {
      channel.close();
    } catch (IOException _) {
      // The descriptor is released all the same, and nothing waits to be sent.
    }
  }
}
