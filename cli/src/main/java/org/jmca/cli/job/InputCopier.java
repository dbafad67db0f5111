package org.jmca.cli.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Copies the launcher's standard input to the ranks that cannot have it as their own. */
final class InputCopier implements Runnable {
  private static final int BUFFER_BYTES = 32 * 1024;
  private static final Duration BACKGROUND_REST = Duration.ofMillis(200);

  // Among the fields of /proc/self/stat that follow the process's name.
  private static final int OWN_GROUP = 3;
  private static final int FOREGROUND_GROUP = 6;

  private final List<OutputStream> ranks;

  private InputCopier(List<OutputStream> ranks) {
    this.ranks = new ArrayList<>(ranks);
  }

  static void start(List<OutputStream> ranks) {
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
    try {
      while (isInBackground()) {
        Thread.sleep(BACKGROUND_REST);
      }
      return System.in.read(buffer);
    } catch (IOException | InterruptedException _) {
      return -1;
    }
  }

  /** Reading a terminal from the background would stop the job, whose ranks may want no input. */
  private static boolean isInBackground() throws IOException {
    Path input = Path.of("/proc/self/fd/0");
    if (!Files.isSymbolicLink(input)
        || !Files.readSymbolicLink(input).toString().matches("/dev/(pts/|tty).*")) {
      return false;
    }
    String stat = Files.readString(Path.of("/proc/self/stat"), ISO_8859_1);
    String[] fields = stat.substring(stat.lastIndexOf(')')).split(" ", -1);
    return !fields[FOREGROUND_GROUP].equals("-1")
        && !fields[FOREGROUND_GROUP].equals(fields[OWN_GROUP]);
  }
}
