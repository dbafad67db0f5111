package org.jmca.ptl.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jmca.support.thread.Uninterruptible;
import org.jspecify.annotations.Nullable;

/**
 * Serves the wire for one module: one request at a time, and a thread that notices when the
 * launcher goes. Requests may pass a barrier that is waiting, since a rank in Finalize can still
 * need a peer's address.
 */
final class PmiClient implements Runnable {
  private static final int STOP_CHECK_MILLIS = 200;
  private static final int ANSWER_SECONDS = 120;
  private static final int MOST_UNCLAIMED = 8;
  private static final long BACKLOG_PAUSE_NANOS = 200_000;

  private final Wire wire;
  private final ReplyReader reader;
  private final Thread thread = new Thread(this, "jmca-ptl-pmi");
  private final ReentrantLock turn = new ReentrantLock();
  private volatile @Nullable Consumer<String> onLoss;
  private volatile boolean stopping;
  private volatile boolean inBarrier;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Queue<Reply> replies = new ArrayDeque<>();
  private @Nullable IOException failure;

  PmiClient(Wire wire, byte[] unread) {
    this.wire = wire;
    this.reader = new ReplyReader(unread);
  }

  PmiClient start() {
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    thread.start();
    return this;
  }

  /** Says who hears of a broken connection, if anybody. */
  void onLoss(@Nullable Consumer<String> listener) {
    onLoss = listener;
  }

  Reply ask(String request, String answer) throws IOException {
    return ask(request, answer, ANSWER_SECONDS);
  }

  Reply ask(String request, String answer, int seconds) throws IOException {
    turn.lock();
    try {
      tell(request);
      return next(seconds).require(answer);
    } finally {
      turn.unlock();
    }
  }

  /** Sends a request that has no answer. */
  void tell(String request) throws IOException {
    turn.lock();
    try {
      // Slurm takes whatever one read gives it for one request.
      while (inBarrier && thread.isAlive() && wire.isBacklogged()) {
        LockSupport.parkNanos(BACKLOG_PAUSE_NANOS);
      }
      wire.send(("cmd=" + request + "\n").getBytes(ISO_8859_1));
    } finally {
      turn.unlock();
    }
  }

  Reply next() throws IOException {
    return next(ANSWER_SECONDS);
  }

  private Reply next(int seconds) throws IOException {
    lock.lock();
    try {
      if (!await(() -> !replies.isEmpty(), seconds)) {
        // A late answer would be taken for that of the next request.
        failure = new IOException("no answer in " + seconds + " s");
        throw failure;
      }
      return replies.remove();
    } finally {
      lock.unlock();
    }
  }

  void enterBarrier() throws IOException {
    turn.lock();
    try {
      inBarrier = true;
      tell("barrier_in");
    } finally {
      turn.unlock();
    }
  }

  /** Whether every rank entered the barrier within this time. */
  boolean awaitBarrier(long seconds) throws IOException {
    return await(() -> !inBarrier, seconds);
  }

  /** Waits for the launcher to close the connection, or to kill this process. */
  void awaitEnd(long seconds) throws IOException {
    await(() -> failure != null, seconds);
  }

  private boolean await(BooleanSupplier condition, long seconds) throws IOException {
    long start = System.nanoTime();
    boolean interrupted = false;
    lock.lock();
    try {
      while (!condition.getAsBoolean()) {
        if (failure != null) {
          throw new IOException(failure.getMessage(), failure);
        }
        long left = TimeUnit.SECONDS.toNanos(seconds) - (System.nanoTime() - start);
        if (left <= 0) {
          return false;
        }
        try {
          long _ = changed.awaitNanos(left);
        } catch (InterruptedException _) {
          interrupted = true; // A request cannot be taken back.
        }
      }
      return true;
    } finally {
      lock.unlock();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public void run() {
    IOException end = new IOException("this module no longer serves the link");
    try {
      while (!stopping) {
        Reply reply = reader.read(wire, STOP_CHECK_MILLIS);
        if (reply != null) {
          deliver(reply);
        }
      }
    } catch (IOException e) {
      end = e;
      Consumer<String> listener = onLoss;
      if (listener != null) {
        listener.accept("the launcher is gone: " + e.getMessage());
      }
    } finally {
      lock.lock();
      try {
        failure = end;
        changed.signalAll();
      } finally {
        lock.unlock();
      }
    }
  }

  private void deliver(Reply reply) throws ProtocolException {
    lock.lock();
    try {
      if (reply.is("barrier_out")) {
        reply.granted();
        inBarrier = false;
      } else if (replies.size() < MOST_UNCLAIMED) {
        replies.add(reply);
        stopping |= reply.is("finalize_ack");
      } else {
        throw new ProtocolException("the launcher sends lines that nobody asked for");
      }
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /** Ends the thread, and returns the bytes that a successor must read first. */
  byte[] stop() {
    stopping = true;
    Uninterruptible.join(thread);
    return reader.unread();
  }
}
