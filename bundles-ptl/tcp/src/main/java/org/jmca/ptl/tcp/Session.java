package org.jmca.ptl.tcp;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.support.launch.LaunchMessage;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.launch.TaggedMessage;
import org.jmca.support.thread.Uninterruptible;
import org.jmca.support.wire.FrameReader;
import org.jmca.support.wire.Frames;
import org.jspecify.annotations.Nullable;

/**
 * Serves the connection for one module: pairs replies with requests, and notices when the launcher
 * goes. The channel is non-blocking, so a caller's interrupt cannot close it.
 */
final class Session implements Runnable {
  private static final long FULL_SOCKET_PAUSE_NANOS = 200_000;

  private final SocketChannel channel;
  private final FrameReader reader;
  private final PtlEvents events;
  private final Selector selector;
  private final Thread thread = new Thread(this, "jmca-ptl-tcp");
  private final Object writing = new Object();
  private volatile boolean stopping;
  private volatile boolean endExpected;

  // Guarded by this.
  private final Map<Integer, LaunchMessage> replies = new HashMap<>();
  private int lastTag;
  private @Nullable IOException failure;

  Session(SocketChannel channel, byte[] unfinished, int lastTag, PtlEvents events)
      throws IOException {
    this.channel = channel;
    this.reader = new FrameReader(unfinished);
    this.lastTag = lastTag;
    this.events = events;
    channel.configureBlocking(false);
    this.selector = Selector.open();
    channel.register(selector, SelectionKey.OP_READ);
  }

  void start() {
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    thread.start();
  }

  /** From now on a closed connection is no event. */
  void expectEnd() {
    endExpected = true;
  }

  /** Sends a request and waits for its reply, at most for the given time. */
  LaunchMessage call(long limitMillis, LaunchMessage message) throws IOException {
    int tag;
    synchronized (this) {
      tag = ++lastTag;
    }
    ByteBuffer request = Frames.of(new TaggedMessage(tag, message).encode());
    synchronized (writing) {
      while (request.hasRemaining()) {
        if (channel.write(request) == 0) {
          LockSupport.parkNanos(FULL_SOCKET_PAUSE_NANOS);
        }
      }
    }
    return granted(awaitReply(tag, limitMillis));
  }

  static LaunchMessage granted(LaunchMessage reply) throws IOException {
    if (reply instanceof LaunchMessage.Refusal refusal) {
      throw new IOException(refusal.reason());
    }
    return reply;
  }

  private synchronized LaunchMessage awaitReply(int tag, long limitMillis) throws IOException {
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      while (true) {
        LaunchMessage reply = replies.remove(tag);
        if (reply != null) {
          return reply;
        }
        if (failure != null) {
          throw new IOException(failure.getMessage(), failure);
        }
        long left = limitMillis - (System.nanoTime() - start) / 1_000_000;
        if (left <= 0) {
          throw new IOException("no answer in " + limitMillis + " ms");
        }
        try {
          wait(left);
        } catch (InterruptedException _) {
          interrupted = true; // A fence cannot be taken back.
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void run() {
    try (selector) {
      while (!stopping) {
        byte[] frame = reader.read(channel, LaunchProtocol.MAX_FRAME_BYTES);
        if (frame == null) {
          selector.select();
          selector.selectedKeys().clear();
          Thread.interrupted(); // A program may interrupt all threads; select would then spin.
        } else {
          deliver(TaggedMessage.decode(frame));
        }
      }
      fail(new IOException("this module no longer serves the link"));
    } catch (IOException e) {
      try {
        if (!endExpected) {
          events.connectionLost("jmca run is gone: " + e.getMessage());
        }
      } finally {
        fail(e);
      }
    }
  }

  private void deliver(TaggedMessage message) {
    if (message.message() instanceof LaunchMessage.Lost lost) {
      events.rankLost(lost.rank());
    } else {
      keep(message);
    }
  }

  private synchronized void keep(TaggedMessage reply) {
    replies.put(reply.tag(), reply.message());
    notifyAll();
  }

  private synchronized void fail(IOException cause) {
    failure = cause;
    notifyAll();
  }

  /** Ends the thread. The channel stays open. */
  void stop() {
    stopping = true;
    selector.wakeup();
    Uninterruptible.join(thread);
  }

  /** After {@link #stop}: what a successor needs to go on. */
  byte[] unfinished() {
    return reader.unfinished();
  }

  synchronized int lastTag() {
    return lastTag;
  }
}
