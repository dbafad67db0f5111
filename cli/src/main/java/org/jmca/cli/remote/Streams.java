package org.jmca.cli.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jmca.cli.remote.HelperMessage.Credit;
import org.jmca.cli.remote.HelperMessage.Data;
import org.jmca.cli.remote.HelperMessage.EndOfStream;

/**
 * Named byte streams within one {@link HelperChannel}. Each has a window of its own, so a slow
 * reader of a rank's output holds up that rank and nothing else.
 */
public final class Streams {
  static final int WINDOW_BYTES = 256 * 1024;

  private static final int MOST_PER_MESSAGE = 32 * 1024;

  private final Consumer<HelperMessage> sender;
  private final Map<String, Incoming> incoming = new ConcurrentHashMap<>();
  private final Map<String, Outgoing> outgoing = new ConcurrentHashMap<>();
  private volatile boolean severed;

  Streams(Consumer<HelperMessage> sender) {
    this.sender = sender;
  }

  public static String stdin(int rank) {
    return "stdin of " + rank;
  }

  public static String stdout(int rank) {
    return "stdout of " + rank;
  }

  public static String stderr(int rank) {
    return "stderr of " + rank;
  }

  /** What the other end writes under this name. It ends when the channel does. */
  public InputStream from(String name) {
    return incoming(name);
  }

  public OutputStream to(String name) {
    return outgoing.computeIfAbsent(name, Outgoing::new);
  }

  /** Ends what this end writes under a name that it will not use again. */
  void finishWriting(String name) {
    outgoing.computeIfAbsent(name, Outgoing::new).close();
    outgoing.remove(name);
  }

  /** Drops the rest of what the other end writes under such a name, until that ends. */
  void finishReading(String name) {
    Tunnels.copy(from(name), OutputStream.nullOutputStream());
    incoming.remove(name);
  }

  /** Returns whether the message belongs to a stream. */
  boolean take(HelperMessage message) {
    switch (message) {
      case Data data -> incoming(data.stream()).add(data.bytes());
      case EndOfStream end -> incoming(end.stream()).add(new byte[0]);
      case Credit credit -> {
        Outgoing stream = outgoing.get(credit.stream());
        if (stream != null) {
          stream.grant(credit.bytes());
        }
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  void sever() {
    severed = true;
    incoming.values().forEach(stream -> stream.add(new byte[0]));
    outgoing.values().forEach(stream -> stream.grant(0));
  }

  private Incoming incoming(String name) {
    return incoming.computeIfAbsent(name, Incoming::new);
  }

  private final class Incoming extends InputStream {
    private final String name;

    /** An empty piece is the end. */
    private final Queue<ByteBuffer> pieces = new ArrayDeque<>();

    private int uncredited;

    Incoming(String name) {
      this.name = name;
    }

    synchronized void add(byte[] piece) {
      pieces.add(ByteBuffer.wrap(piece));
      notifyAll();
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public synchronized int read(byte[] bytes, int start, int length) throws IOException {
      while (pieces.isEmpty() && !severed) {
        await(this);
      }
      ByteBuffer piece = pieces.peek();
      if (piece == null || piece.capacity() == 0) {
        return -1;
      }
      int count = Math.min(length, piece.remaining());
      if (!piece.get(bytes, start, count).hasRemaining()) {
        pieces.remove();
      }
      uncredited += count;
      if (uncredited >= WINDOW_BYTES / 4) {
        sender.accept(new Credit(name, uncredited));
        uncredited = 0;
      }
      return count;
    }
  }

  private final class Outgoing extends OutputStream {
    private final String name;
    private int credit = WINDOW_BYTES;
    private boolean closed;

    Outgoing(String name) {
      this.name = name;
    }

    synchronized void grant(int bytes) {
      credit += bytes;
      notifyAll();
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int start, int length) throws IOException {
      for (int at = start, end = start + length; at < end; ) {
        while (credit == 0 && !severed) {
          await(this);
        }
        if (severed || closed) {
          throw new IOException("the " + name + " is closed");
        }
        int count = Math.min(Math.min(credit, MOST_PER_MESSAGE), end - at);
        sender.accept(new Data(name, Arrays.copyOfRange(bytes, at, at + count)));
        credit -= count;
        at += count;
      }
    }

    @Override
    public synchronized void close() {
      if (!closed) {
        closed = true;
        sender.accept(new EndOfStream(name));
      }
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Both callers loop.
  private static void await(Object monitor) throws InterruptedIOException {
    try {
      monitor.wait();
    } catch (InterruptedException _) {
      throw new InterruptedIOException();
    }
  }
}
