package org.jmca.cli.job;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;

/** Carries one stream of one rank to the console and to files. */
public final class OutputPump extends Thread {
  private static final int BUFFER_BYTES = 64 * 1024;
  private static final long NOT_READING = Long.MIN_VALUE;

  /** A rank's children may keep its pipe open for ever. Silent for this long, it counts as done. */
  private static final long SILENCE_MILLIS = 1000;

  private final InputStream in;
  private final List<OutputStream> outs;
  private final boolean alwaysEnds;
  private final Consumer<IOException> onFailure;
  private volatile long readingSince = NOT_READING;

  /** {@code alwaysEnds} is for a stream from a helper, whose silence may be the network's. */
  public OutputPump(
      InputStream in,
      List<OutputStream> outs,
      boolean alwaysEnds,
      Consumer<IOException> onFailure) {
    super("jmca-output");
    setDaemon(true);
    this.in = in;
    this.outs = outs;
    this.alwaysEnds = alwaysEnds;
    this.onFailure = onFailure;
  }

  @Override
  public void run() {
    byte[] buffer = new byte[BUFFER_BYTES];
    try {
      for (int count = read(buffer); count >= 0; count = read(buffer)) {
        for (OutputStream out : outs) {
          out.write(buffer, 0, count);
        }
      }
      for (OutputStream out : outs) {
        out.close();
      }
    } catch (IOException e) {
      onFailure.accept(e);
    }
  }

  /** Once the rank has ended: whether all that it wrote has been passed on. */
  public boolean isDrained(long rankEnd) {
    long since = readingSince;
    return !isAlive()
        || (!alwaysEnds
            && since != NOT_READING
            && (System.nanoTime() - Math.max(since, rankEnd)) / 1_000_000 > SILENCE_MILLIS);
  }

  private int read(byte[] buffer) {
    readingSince = System.nanoTime();
    try {
      return in.read(buffer);
    } catch (IOException _) {
      return -1; // The JDK closes a pipe when its process has ended.
    } finally {
      readingSince = NOT_READING;
    }
  }
}
