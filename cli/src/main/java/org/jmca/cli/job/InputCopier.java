package org.jmca.cli.job;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jmca.support.launch.IgnoredSignals;

/** Copies the launcher's standard input to the ranks that cannot have it as their own. */
final class InputCopier implements Runnable {
  private static final int BUFFER_BYTES = 32 * 1024;
  private static final Duration BACKGROUND_REST = Duration.ofMillis(200);

  private final List<OutputStream> ranks;

  private InputCopier(List<OutputStream> ranks) {
    this.ranks = new ArrayList<>(ranks);
  }

  static void start(List<OutputStream> ranks) {
    // Reading a terminal from the background would stop the job, whose ranks may want no input.
    IgnoredSignals.add("TTIN");
    Thread.ofPlatform().daemon().name("jmca-input").start(new InputCopier(ranks));
  }

  @Override
  public void run() {
    byte[] buffer = new byte[BUFFER_BYTES];
    while (!ranks.isEmpty()) {
      int count = read(buffer);
      ranks.removeIf(rank -> !passOn(buffer, count, rank));
    }
  }

  /** Returns whether the rank takes more. */
  private static boolean passOn(byte[] buffer, int count, OutputStream rank) {
    try {
      if (count < 0) {
        rank.close();
        return false;
      }
      rank.write(buffer, 0, count);
      rank.flush();
      return true;
    } catch (IOException hasEnded) {
      return false;
    }
  }

  private static int read(byte[] buffer) {
    while (true) {
      try {
        return System.in.read(buffer);
      } catch (IOException inBackgroundOrUnreadable) {
        if (!isTerminal()) {
          return -1;
        }
        LockSupport.parkNanos(BACKGROUND_REST.toNanos());
      }
    }
  }

  private static boolean isTerminal() {
    try {
      return Path.of("/dev/stdin").toRealPath().toString().matches("/dev/(pts/|tty).*");
    } catch (IOException _) {
      return false;
    }
  }
}
