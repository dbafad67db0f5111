package org.jmca.io.nio;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.io.Mode;
import org.jspecify.annotations.Nullable;

/**
 * An open file, read and written at offsets from any thread. Reads belong inside {@link #reading},
 * and writes inside {@link #writing}.
 */
final class Storage implements AutoCloseable {
  private static final long MOST_PER_CALL = 1 << 30;
  private static final int FILL_BYTES = 1 << 20;
  private static final int S_IFMT = 0xf000;
  private static final int S_IFIFO = 0x1000;

  private final Path path;
  private final Descriptor descriptor;
  private final boolean readable;
  private final boolean device;
  private final Traffic traffic;
  private final @Nullable RangeLocks locks;

  Storage(Path path, Set<Mode> mode, Locking locking, Traffic traffic) {
    this.path = path;
    this.readable = !mode.contains(Mode.WRONLY);
    this.traffic = traffic;
    Set<OpenOption> options = new HashSet<>();
    if (readable) {
      options.add(READ);
    }
    if (!mode.contains(Mode.RDONLY)) {
      options.add(WRITE);
    }
    if (mode.contains(Mode.CREATE)) {
      options.add(mode.contains(Mode.EXCL) ? CREATE_NEW : CREATE);
    }
    try {
      refuseFolder(path);
      refusePipe(path);
      descriptor = open(path, options);
    } catch (IOException failure) {
      throw Failures.of("open " + path, failure);
    }
    device = Files.exists(path) && !Files.isRegularFile(path);
    locks = !device && locking.appliesTo(path) ? locks(!mode.contains(Mode.RDONLY)) : null;
  }

  static void delete(Path path) {
    try {
      refuseFolder(path, LinkOption.NOFOLLOW_LINKS);
      Files.delete(path);
    } catch (IOException failure) {
      throw Failures.of("delete " + path, failure);
    }
  }

  /** Whether the ranges given to {@link #reading} and {@link #writing} matter. */
  boolean locksRanges() {
    return locks != null;
  }

  /** Runs reads between two offsets, which see all that other hosts have written. */
  long reading(long from, long to, LongSupplier reads) {
    return locked(from, to, !readable, reads);
  }

  /** Runs writes between two offsets, which other hosts can read once it has returned. */
  void writing(long from, long to, Runnable writes) {
    locked(
        from,
        to,
        true,
        () -> {
          writes.run();
          if (locks != null) {
            // An unlock sends the data too, but would keep quiet about a failure.
            force(false, "write ");
          }
          return 0;
        });
  }

  /** Fills native memory, and returns how much of it: less only at the end of the file. */
  long read(long offset, MemorySegment into) {
    long done = 0;
    try {
      while (done < into.byteSize()) {
        int got = descriptor.reader().at(rest(into, done), offset + done);
        traffic.read(Math.max(0, got));
        if (got <= 0) {
          break;
        }
        done += got;
      }
      return done;
    } catch (IOException failure) {
      throw Failures.of("read %s at byte %d".formatted(path, offset + done), failure);
    }
  }

  /** Writes all of some native memory. */
  void write(long offset, MemorySegment from) {
    long done = 0;
    try {
      while (done < from.byteSize()) {
        int put = descriptor.writer().at(rest(from, done), offset + done);
        traffic.wrote(put);
        done += put;
      }
    } catch (IOException failure) {
      throw Failures.of("write %s at byte %d".formatted(path, offset + done), failure);
    }
  }

  long size() {
    return reading(0, 1, this::length);
  }

  void resize(long bytes) {
    writing(0, Long.MAX_VALUE, () -> cutOrExtend(bytes));
  }

  void preallocate(long bytes) {
    writing(0, Long.MAX_VALUE, () -> fill(bytes));
  }

  void sync() {
    if (!device) {
      force(true, "sync ");
    }
  }

  @Override
  public void close() {
    try {
      if (locks == null) {
        descriptor.channel().close();
      } else {
        locks.closeFile();
      }
    } catch (IOException failure) {
      throw Failures.of("close " + path, failure);
    }
  }

  private static Descriptor open(Path path, Set<OpenOption> options) throws IOException {
    try {
      return Descriptor.open(path, options);
    } catch (NoSuchFileException missing) {
      // NFS remembers that a name was missing, even if another host has made the file since.
      try (var _ = Files.newDirectoryStream(path.toAbsolutePath().resolveSibling("."))) {
        // Opening the folder makes it ask again.
      } catch (IOException _) {
        throw missing;
      }
      return Descriptor.open(path, options);
    }
  }

  private RangeLocks locks(boolean writable) {
    try {
      try {
        return new RangeLocks(path, descriptor, writable);
      } catch (IOException | RuntimeException failure) {
        descriptor.channel().close();
        throw failure;
      }
    } catch (IOException failure) {
      throw Failures.of("open " + path, failure);
    }
  }

  private long locked(long from, long to, boolean exclusive, LongSupplier work) {
    try {
      return locks == null ? work.getAsLong() : locks.holding(from, to, exclusive, work);
    } catch (IOException failure) {
      throw Failures.of("lock %s from byte %d".formatted(path, from), failure);
    }
  }

  private long length() {
    try {
      return descriptor.size().get();
    } catch (IOException failure) {
      throw Failures.of("get the size of " + path, failure);
    }
  }

  private void cutOrExtend(long bytes) {
    try (Arena arena = Arena.ofConfined()) {
      if (bytes > length()) {
        write(bytes - 1, arena.allocate(1));
      } else {
        descriptor.cut().to(bytes);
      }
    } catch (IOException failure) {
      throw Failures.of("cut %s to %d bytes".formatted(path, bytes), failure);
    }
  }

  /** Writes zeros after the end, and rewrites what is there, if it can be read, to fill holes. */
  private void fill(long bytes) {
    long size = length();
    java.io.File file = path.toFile();
    if (!device && file.getTotalSpace() > 0 && bytes - size > file.getFreeSpace()) {
      throw new MpiError(
          ErrorClass.NO_SPACE,
          "cannot reserve %d bytes for %s: %d are free"
              .formatted(bytes, path, file.getFreeSpace()));
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(FILL_BYTES);
      for (long at = readable ? 0 : size; at < bytes; at += FILL_BYTES) {
        MemorySegment piece = buffer.asSlice(0, Math.min(FILL_BYTES, bytes - at));
        piece.asSlice(at < size ? read(at, piece) : 0).fill((byte) 0);
        write(at, piece);
      }
    }
  }

  private void force(boolean metadata, String verb) {
    try {
      descriptor.force().run(metadata);
    } catch (IOException failure) {
      throw Failures.of(verb + path, failure);
    }
  }

  private static void refuseFolder(Path path, LinkOption... links) throws FileSystemException {
    if (Files.isDirectory(path, links)) {
      throw new FileSystemException(path.toString(), null, "Is a directory");
    }
  }

  /** A pipe has no offsets, and opening it would wait for its other end. */
  private static void refusePipe(Path path) throws IOException {
    if (Files.exists(path)
        && !Files.isRegularFile(path)
        && path.getFileSystem().supportedFileAttributeViews().contains("unix")
        && ((Integer) Files.getAttribute(path, "unix:mode") & S_IFMT) == S_IFIFO) {
      throw new MpiError(ErrorClass.BAD_FILE, "cannot open " + path + ": it is a pipe");
    }
  }

  private static ByteBuffer rest(MemorySegment memory, long done) {
    return memory.asSlice(done, Math.min(MOST_PER_CALL, memory.byteSize() - done)).asByteBuffer();
  }
}
