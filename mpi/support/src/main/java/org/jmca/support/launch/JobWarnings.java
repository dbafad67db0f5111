package org.jmca.support.launch;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jmca.support.thread.Deadline;

/**
 * Lets the first process to have a warning give it, through a folder that its job alone uses. That
 * process locks the warning's file and marks it afterwards, so its claim lapses if it is killed.
 */
public final class JobWarnings {
  /** A process that holds the lock for longer is paused, and gives the warning when it goes on. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private static final long POLL_NANOS = 2_000_000;

  private final Path jobFolder;

  public JobWarnings(Path jobFolder) {
    this.jobFolder = jobFolder;
  }

  /** Runs {@code give}, unless another process has done so for this text. */
  public void once(String warning, Runnable give) {
    UUID digest = UUID.nameUUIDFromBytes(warning.getBytes(StandardCharsets.UTF_8));
    boolean due = true;
    // No channel's operation that an interrupt would break is used.
    try (RandomAccessFile mark =
        new RandomAccessFile(jobFolder.resolve("warned-" + digest).toFile(), "rw")) {
      boolean claimed = claim(mark);
      due = false;
      if (claimed) {
        give.run();
        mark.write(1);
      }
    } catch (IOException _) {
      if (due) {
        give.run(); // Better twice than never.
      }
    }
  }

  private static boolean claim(RandomAccessFile mark) throws IOException {
    Deadline deadline = Deadline.after(PATIENCE);
    try {
      while (mark.length() == 0 && !deadline.hasPassed()) {
        if (mark.getChannel().tryLock() != null) {
          return mark.length() == 0;
        }
        LockSupport.parkNanos(POLL_NANOS);
      }
    } catch (OverlappingFileLockException _) {
      // Another rank in this JVM is giving it.
    }
    return false;
  }
}
