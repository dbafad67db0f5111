package org.jmca.support.launch;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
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
    Path file = jobFolder.resolve("warned-" + digest);
    boolean undecided = true;
    // An interrupt would break the reads and writes of a channel.
    try (RandomAccessFile mark = new RandomAccessFile(file.toFile(), "rw")) {
      boolean claimed = claim(mark);
      undecided = false;
      if (claimed) {
        give.run();
        mark.setLength(1); // This needs no room on the disk.
      }
    } catch (IOException _) {
      if (undecided && claimForGood(file)) {
        give.run();
      }
    }
  }

  /** For a file system that has no locks. */
  private static boolean claimForGood(Path file) {
    try {
      Files.createFile(file.resolveSibling(file.getFileName() + "-unlocked"));
      return true;
    } catch (FileAlreadyExistsException _) {
      return false;
    } catch (IOException _) {
      return true; // Better twice than never.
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
