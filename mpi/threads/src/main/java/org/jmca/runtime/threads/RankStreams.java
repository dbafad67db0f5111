package org.jmca.runtime.threads;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The JVM's standard streams while ranks share them. Each line of a rank, and of the threads that
 * it starts, comes out whole. One rank has the input, and the others find it empty.
 */
final class RankStreams implements AutoCloseable {
  private static final int LONGEST_HELD = 64 * 1024;

  @SuppressWarnings("ThreadLocalUsage") // Each job has its own.
  private final InheritableThreadLocal<@Nullable Integer> rank = new InheritableThreadLocal<>();

  private final InputStream realIn = System.in;
  private final Output out;
  private final Output err;

  /** Takes the streams over until it is closed. */
  RankStreams(int size, int stdinRank, boolean tagged) {
    out = new Output(System.out, size, tagged ? "<stdout>:" : "");
    err = new Output(System.err, size, tagged ? "<stderr>:" : "");
    System.setOut(new PrintStream(out, false, System.out.charset()));
    System.setErr(new PrintStream(err, false, System.err.charset()));
    System.setIn(new Input(stdinRank));
  }

  /** Makes the calling thread that rank's. */
  void enter(int index) {
    rank.set(index);
  }

  @Override
  public void close() {
    System.setIn(realIn);
    System.setOut(out.real);
    System.setErr(err.real);
    out.flushAll();
    err.flushAll();
  }

  private final class Output extends OutputStream {
    private final PrintStream real;
    private final String label;
    private final ByteArrayOutputStream[] held;
    private int rankInMidLine = -1;

    Output(PrintStream real, int size, String label) {
      this.real = real;
      this.label = label;
      this.held = new ByteArrayOutputStream[size];
      Arrays.setAll(held, _ -> new ByteArrayOutputStream());
    }

    @Override
    public void write(int value) {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
      Integer index = rank.get();
      if (index == null) {
        real.write(bytes, offset, length);
        return;
      }
      int start = offset;
      for (int at = offset; at < offset + length; at++) {
        if (bytes[at] == '\n' || held[index].size() + at - start >= LONGEST_HELD) {
          held[index].write(bytes, start, at + 1 - start);
          release(index);
          start = at + 1;
        }
      }
      held[index].write(bytes, start, offset + length - start);
    }

    @Override
    public synchronized void flush() {
      Integer index = rank.get();
      if (index != null) {
        release(index);
      }
      real.flush();
    }

    synchronized void flushAll() {
      for (int index = 0; index < held.length; index++) {
        release(index);
      }
      real.flush();
    }

    private void release(int index) {
      byte[] text = held[index].toByteArray();
      if (text.length == 0) {
        return;
      }
      held[index].reset();
      if (!label.isEmpty() && rankInMidLine != index) {
        real.print((rankInMidLine < 0 ? "" : "\n") + "[1," + index + "]" + label);
      }
      real.write(text, 0, text.length);
      rankInMidLine = text[text.length - 1] == '\n' ? -1 : index;
    }
  }

  private final class Input extends InputStream {
    private final int reader;

    Input(int reader) {
      this.reader = reader;
    }

    @Override
    public int read() throws IOException {
      return source().read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return source().read(bytes, offset, length);
    }

    @Override
    public int available() throws IOException {
      return source().available();
    }

    /** A prompt has no line end, and must show before the rank waits for the answer. */
    private InputStream source() {
      Integer index = rank.get();
      if (index != null && index != reader) {
        return nullInputStream();
      }
      out.flush();
      err.flush();
      return realIn;
    }
  }
}
