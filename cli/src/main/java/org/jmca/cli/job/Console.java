package org.jmca.cli.job;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One of our standard streams, shared by the ranks so that their lines never mix.
 *
 * <p>An unfinished line is shown at once, as it may be a prompt, and its writer then has the floor.
 * The others' output is held until that line ends. They are never made to wait, since the writer
 * may be waiting for them. If too much is held, or for too long, we end the line ourselves.
 */
final class Console {
  static final int MAX_HELD_BYTES = 64 << 20;
  static final long MAX_HOLD_NANOS = 5_000_000_000L;

  private final ReentrantLock lock = new ReentrantLock();
  private final List<Writer> waiting = new ArrayList<>();
  private @Nullable Writer floor;
  private long heldBytes;
  private long holdStart;

  /** Where a writer's bytes go. Two streams that lead to one place share a console. */
  Writer writer(OutputStream out) {
    return new Writer(out);
  }

  /** Ends an unfinished line that has kept others waiting too long. It never waits for the lock. */
  void endOverdueLine(long now) throws IOException {
    if (lock.tryLock()) {
      try {
        if (!waiting.isEmpty() && now - holdStart > MAX_HOLD_NANOS) {
          releaseAll();
        }
      } finally {
        lock.unlock();
      }
    }
  }

  /** Shows all that is held and ends the last line, so that a message of ours starts its own. */
  void clearFloor() throws IOException {
    lock.lock();
    try {
      releaseAll();
      endLine();
    } finally {
      lock.unlock();
    }
  }

  private void releaseAll() throws IOException {
    while (!waiting.isEmpty()) {
      endLine();
      release();
    }
  }

  private void endLine() throws IOException {
    if (floor != null) {
      floor.out.write('\n');
      floor = null;
    }
  }

  /** Lets waiting writers through, in turn, until one of them keeps the floor. */
  private void release() throws IOException {
    while (!waiting.isEmpty() && (floor == null || floor.closed)) {
      endLine();
      Writer next = waiting.removeFirst();
      byte[] bytes = next.held.toByteArray();
      next.held = new ByteArrayOutputStream();
      heldBytes -= bytes.length;
      holdStart = System.nanoTime();
      next.show(bytes, 0, bytes.length);
    }
  }

  /** One stream of one rank. */
  final class Writer extends OutputStream {
    private final OutputStream out;
    private ByteArrayOutputStream held = new ByteArrayOutputStream();
    private boolean closed;

    private Writer(OutputStream out) {
      this.out = out;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
      lock.lock();
      try {
        int shown = 0;
        if (floor == null || floor == this) {
          // A steady writer's pieces seldom end with a line, so it must give way in between.
          shown = waiting.isEmpty() ? length : throughLastLineEnd(bytes, start, length);
          show(bytes, start, shown);
        }
        hold(bytes, start + shown, length - shown);
        release();
        if (heldBytes > MAX_HELD_BYTES) {
          releaseAll();
        }
      } finally {
        lock.unlock();
      }
    }

    @Override
    public void close() throws IOException {
      lock.lock();
      try {
        closed = true;
        release();
      } finally {
        lock.unlock();
      }
    }

    private void show(byte[] bytes, int start, int length) throws IOException {
      if (length > 0) {
        out.write(bytes, start, length);
        floor = bytes[start + length - 1] == '\n' ? null : this;
      }
    }

    private void hold(byte[] bytes, int start, int length) {
      if (length > 0) {
        if (waiting.isEmpty()) {
          holdStart = System.nanoTime();
        }
        if (held.size() == 0) {
          waiting.add(this);
        }
        held.write(bytes, start, length);
        heldBytes += length;
      }
    }

    /** The count of bytes up to the last line end; all of them if there is none. */
    private static int throughLastLineEnd(byte[] bytes, int start, int length) {
      for (int count = length; count > 0; count--) {
        if (bytes[start + count - 1] == '\n') {
          return count;
        }
      }
      return length;
    }
  }
}
