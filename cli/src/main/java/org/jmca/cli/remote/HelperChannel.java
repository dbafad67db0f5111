package org.jmca.cli.remote;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jmca.support.wire.Decoder;
import org.jmca.support.wire.Encoder;
import org.jmca.support.wire.RecordCodec;

/**
 * Messages over a helper's standard input and output. Sending never waits, and neither does the
 * thread that reads.
 *
 * <p>The helper's first line is its {@link #greeting}, which tells its output from a login's. Each
 * message is then a length, a name, a record and a line feed, since srun passes on whole lines
 * only.
 */
public final class HelperChannel {
  private static final String GREETING = "jmca-helper/1 of release ";
  private static final int MAX_MESSAGE_BYTES = 256 << 20;
  private static final int MAX_LOGIN_BYTES = 1 << 20;
  private static final byte[] END = {};
  private static final Map<String, Class<? extends HelperMessage>> KINDS = kinds();

  private final DataInputStream in;
  private final DataOutputStream out;
  private final BlockingQueue<byte[]> unsent = new LinkedBlockingQueue<>();
  private final Streams streams = new Streams(this::send);
  private final AtomicInteger unflushed = new AtomicInteger();
  private final Thread writer;

  public HelperChannel(InputStream in, OutputStream out) {
    this.in = new DataInputStream(new BufferedInputStream(in));
    this.out = new DataOutputStream(new BufferedOutputStream(out));
    writer = Thread.ofPlatform().daemon().name("jmca-helper-out").start(this::write);
  }

  /** It starts a line of its own, whatever the login has printed. */
  public static String greeting(String release) {
    return "\n" + GREETING + release + "\n";
  }

  public Streams streams() {
    return streams;
  }

  public void send(HelperMessage message) {
    unflushed.incrementAndGet();
    unsent.add(
        new Encoder()
            .text(message.getClass().getSimpleName())
            .bytes(encode(message, message.getClass()))
            .toBytes());
  }

  void awaitSent(Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    while (unflushed.get() > 0 && deadline - System.nanoTime() > 0) {
      LockSupport.parkNanos(limit.toNanos() / 1000);
    }
  }

  /** Passes over what the login prints, and returns the helper's release. */
  String awaitGreeting() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int count = 0; count < MAX_LOGIN_BYTES; count++) {
      int next = in.readUnsignedByte();
      if (next != '\n') {
        line.append((char) next);
      } else if (line.indexOf(GREETING) == 0) {
        return line.substring(GREETING.length());
      } else {
        line.setLength(0);
      }
    }
    throw new ProtocolException("its login prints more than " + MAX_LOGIN_BYTES + " bytes");
  }

  /** Serves the streams, and hands on all other messages, until it throws at the input's end. */
  public void receive(Consumer<HelperMessage> handler) throws IOException {
    try {
      while (true) {
        HelperMessage message = read();
        if (!streams.take(message)) {
          handler.accept(message);
        }
      }
    } finally {
      streams.sever();
    }
  }

  /** Closes the output after what has been sent, and waits for that at most so long. */
  public void close(Duration limit) throws InterruptedException {
    unsent.add(END);
    writer.join(limit);
  }

  private HelperMessage read() throws IOException {
    int length = in.readInt();
    if (length < 0 || length > MAX_MESSAGE_BYTES) {
      throw new ProtocolException(
          "something else writes to the helper's connection, or a message is over "
              + (MAX_MESSAGE_BYTES >> 20)
              + " MiB");
    }
    Decoder frame = new Decoder(in.readNBytes(length));
    boolean whole = in.readUnsignedByte() == '\n';
    Class<? extends HelperMessage> kind = KINDS.get(frame.text());
    if (!whole || kind == null) {
      throw new ProtocolException("something else writes to the helper's connection");
    }
    return RecordCodec.decode(frame.last(frame.bytes()), kind);
  }

  private void write() {
    try (out) {
      for (byte[] message = unsent.take(); message.length > 0; message = unsent.take()) {
        out.writeInt(message.length);
        out.write(message);
        out.write('\n');
        if (unsent.isEmpty()) {
          out.flush();
        }
        unflushed.decrementAndGet();
      }
    } catch (IOException | InterruptedException _) {
      // The other end has gone, which the reader reports.
    }
  }

  private static <T> byte[] encode(Object message, Class<T> kind) {
    return RecordCodec.encode(kind.cast(message), kind);
  }

  private static Map<String, Class<? extends HelperMessage>> kinds() {
    Map<String, Class<? extends HelperMessage>> kinds = new HashMap<>();
    for (Class<?> kind : HelperMessage.class.getPermittedSubclasses()) {
      kinds.put(kind.getSimpleName(), kind.asSubclass(HelperMessage.class));
    }
    return kinds;
  }
}
