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
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.io.Mode;

/** An open file, read and written at offsets from any thread. */
final class Storage implements AutoCloseable {
  private static final long MOST_PER_CALL = 1 << 30;
  private static final int FILL_BYTES = 1 << 20;

  private final Path path;
  private final Descriptor descriptor;
  private final boolean readable;
  private final boolean device;
  private final Traffic traffic;

  Storage(Path path, Set<Mode> mode, Traffic traffic) {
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
      descriptor = Descriptor.open(path, options);
    } catch (IOException failure) {
      throw Failures.of("open " + path, failure);
    }
    device = Files.exists(path) && !Files.isRegularFile(path);
  }

  static void delete(Path path) {
    try {
      refuseFolder(path, LinkOption.NOFOLLOW_LINKS);
      Files.delete(path);
    } catch (IOException failure) {
      throw Failures.of("delete " + path, failure);
    }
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
    try {
      return descriptor.size().get();
    } catch (IOException failure) {
      throw Failures.of("get the size of " + path, failure);
    }
  }

  void resize(long bytes) {
    try (Arena arena = Arena.ofConfined()) {
      if (bytes > size()) {
        write(bytes - 1, arena.allocate(1));
      } else {
        descriptor.cut().to(bytes);
      }
    } catch (IOException failure) {
      throw Failures.of("cut %s to %d bytes".formatted(path, bytes), failure);
    }
  }

  /** Writes zeros after the end, and rewrites what is there, if it can be read, to fill holes. */
  void preallocate(long bytes) {
    long size = size();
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

  void sync() {
    try {
      if (!device) {
        descriptor.force().run(true);
      }
    } catch (IOException failure) {
      throw Failures.of("sync " + path, failure);
    }
  }

  @Override
  public void close() {
    try {
      descriptor.channel().close();
    } catch (IOException failure) {
      throw Failures.of("close " + path, failure);
    }
  }

  private static void refuseFolder(Path path, LinkOption... links) throws FileSystemException {
    if (Files.isDirectory(path, links)) {
      throw new FileSystemException(path.toString(), null, "Is a directory");
    }
  }

  private static ByteBuffer rest(MemorySegment memory, long done) {
    return memory.asSlice(done, Math.min(MOST_PER_CALL, memory.byteSize() - done)).asByteBuffer();
  }
}
