package org.jmca.io.nio;

import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * The byte-range locks of one open file. An NFS client widens an unlocked write to whole pages of
 * its cache, which undoes what other hosts have written beside it. Under a lock it does not, and
 * taking a lock also makes it forget the data and the size that it has cached.
 *
 * <p>Locks belong to the process: two threads do not exclude each other, and closing any descriptor
 * of the file drops them all. So within a JVM, the accesses and closes of a file take turns.
 */
final class RangeLocks {
  private static final long FIRST_PAUSE_NANOS = 100_000;
  private static final long LAST_PAUSE_NANOS = 20_000_000;

  private final Path path;
  private final Descriptor descriptor;
  private final Object turn;
  private final boolean hasLockService;

  /**
   * @throws MpiError if the file is to be written, and cannot be locked
   */
  RangeLocks(Path path, Descriptor descriptor, boolean writable) throws IOException {
    this.path = path;
    this.descriptor = descriptor;
    Object key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    // An interned string is the one monitor that all ranks and all versions of this bundle can
    // find.
    this.turn = ("io/nio's turn at " + (key == null ? path.toRealPath() : key)).intern();
    IOException refusal = probe(writable);
    if (refusal != null && writable) {
      throw new MpiError(
          ErrorClass.IO,
          ("cannot lock %s: %s. Without locks, hosts that write one file on NFS lose each other's"
                  + " bytes. Start the lock service (rpc.statd), or mount with vers=4 or nolock")
              .formatted(path, refusal.getMessage()),
          refusal);
    }
    this.hasLockService = refusal == null;
  }

  /**
   * Runs some work while it holds the bytes from one offset up to another. The work must wait for
   * no other rank. It tries and pauses, as a lock that blocks would keep the turn, and can be
   * refused as a deadlock when threads of two processes lock two files.
   */
  long holding(long from, long to, boolean exclusive, LongSupplier work) throws IOException {
    boolean interrupted = false;
    try {
      for (long pause = FIRST_PAUSE_NANOS; ; pause = Math.min(2 * pause, LAST_PAUSE_NANOS)) {
        synchronized (turn) {
          if (!hasLockService) {
            revalidate();
            return work.getAsLong();
          }
          try (FileLock lock = descriptor.lock().attempt(from, to - from, !exclusive)) {
            if (lock != null) {
              return work.getAsLong();
            }
          } catch (OverlappingFileLockException _) {
            // It is our turn, so the lock is the program's own, and serves as well.
            return work.getAsLong();
          }
        }
        interrupted |= Thread.interrupted();
        LockSupport.parkNanos(pause);
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Closes the descriptor while no other open of the file holds a lock. */
  void closeFile() throws IOException {
    synchronized (turn) {
      descriptor.channel().close();
    }
  }

  private @Nullable IOException probe(boolean exclusive) {
    synchronized (turn) {
      try (FileLock _ = descriptor.lock().attempt(0, 1, !exclusive)) {
        return null;
      } catch (OverlappingFileLockException _) {
        return null;
      } catch (IOException refusal) {
        return refusal;
      }
    }
  }

  /** A reader can do without locks, since an open also checks the cache against the server. */
  private void revalidate() throws IOException {
    try {
      Files.newByteChannel(path).close();
    } catch (NoSuchFileException _) {
      // It has been removed, and what is cached can still be read.
    }
  }
}
