package org.jmca.support;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jmca.support.launch.OutsideFiles;
import org.jmca.support.linux.LinuxAbi;
import org.jmca.support.linux.Namespaces;
import org.jmca.support.linux.SharedFileServer;
import org.jspecify.annotations.Nullable;

/**
 * A file whose regions the processes of one host map. Where {@code /proc} allows, it has no name:
 * peers reach it through its owner's descriptor, so a killed job leaves nothing behind. Those in
 * other namespaces get that from the owner's {@link SharedFileServer}.
 *
 * <pre>
 * address: stamp @ @ @ path                                       a file with a name
 *          stamp @ namespaces @ /proc/PID/fd/N @ server's socket  one without
 * </pre>
 */
public final class SharedFile implements AutoCloseable {
  private static final Path OWN_PROCESS = Path.of("/proc/self");

  // The first page holds a random number. A descriptor or a process id can be reused, and the
  // number keeps a peer from writing to whatever file has that path by then.
  private static final long HEADER = 4096;
  private static final int ZEROS = 64 * 1024;

  private final RandomAccessFile anchor;
  private final @Nullable Path name;
  private final String address;

  private SharedFile(RandomAccessFile anchor, @Nullable Path name, String address) {
    this.anchor = anchor;
    this.name = name;
    this.address = address;
  }

  /**
   * Makes an empty file that only this user can open.
   *
   * @param directory where its memory comes from, such as {@code /dev/shm}
   * @param jobFolder where it goes instead if it must keep its name, to be removed with the job
   */
  public static SharedFile create(Path directory, Path jobFolder) throws IOException {
    boolean nameless = Files.isDirectory(OWN_PROCESS.resolve("fd"));
    long stamp = ThreadLocalRandom.current().nextLong();
    Path path = (nameless ? directory : jobFolder).resolve(SharedFileServer.nameOf(stamp));
    try (Closeable _ = OutsideFiles.expect(jobFolder, path)) {
      return create(path, stamp, nameless, jobFolder);
    }
  }

  private static SharedFile create(Path path, long stamp, boolean nameless, Path jobFolder)
      throws IOException {
    if (nameless) {
      Files.createFile(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    RandomAccessFile anchor = null;
    try {
      anchor = new RandomAccessFile(path.toFile(), "rw");
      String location =
          nameless
              ? String.join(
                  "@",
                  Namespaces.userAndPid(),
                  descriptorOf(path.toRealPath()).toString(),
                  SharedFileServer.socketIn(jobFolder).toString())
              : "@@".concat(path.toAbsolutePath().toString());
      if (nameless) {
        Files.delete(path);
      }
      anchor.writeLong(stamp);
      String address = Long.toHexString(stamp).concat("@").concat(location);
      return new SharedFile(anchor, nameless ? null : path, address);
    } catch (IOException failure) {
      if (anchor != null) {
        anchor.close();
      }
      Files.deleteIfExists(path);
      throw failure;
    }
  }

  /** What any process of this user on this host maps the file by, until it is closed. */
  public String address() {
    return address;
  }

  /**
   * Fills a new region with zeros and maps it. Writing the pages first turns a full file system
   * into an exception here, instead of a SIGBUS at first touch.
   */
  public static MemorySegment allocate(String address, long offset, long size, Arena arena)
      throws IOException {
    return map(address, offset, size, arena, true);
  }

  /** Maps a region that somebody has {@linkplain #allocate allocated}. */
  public static MemorySegment attach(String address, long offset, long size, Arena arena)
      throws IOException {
    return map(address, offset, size, arena, false);
  }

  /** Why a call failed, without the file's name, so that every rank gives the same words. */
  public static String reason(IOException failure) {
    return switch (failure) {
      case NoSuchFileException _ -> "no such file or directory";
      case AccessDeniedException _ -> "permission denied";
      case FileSystemException named -> String.valueOf(named.getReason());
      default -> String.valueOf(failure.getMessage());
    };
  }

  /** Ends the address. Mappings live on until their arenas close. */
  @Override
  public void close() throws IOException {
    anchor.close();
    if (name != null) {
      Files.deleteIfExists(name);
    }
  }

  private static FileChannel open(String[] address, long stamp) throws IOException {
    String namespaces = address[1];
    String link = address[2];
    if (link.isEmpty()) {
      return FileChannel.open(Path.of(address[3]), READ, WRITE);
    }
    // In another PID namespace, the owner's id may be any other process's.
    if (namespaces.equals(Namespaces.userAndPid())) {
      try {
        return FileChannel.open(Path.of(link), READ, WRITE);
      } catch (AccessDeniedException denied) {
        // A security module, or an owner with more capabilities, may forbid it.
        if (!LinuxAbi.isCallable()) {
          throw denied;
        }
      }
    }
    int descriptor = Integer.parseInt(link.substring(link.lastIndexOf('/') + 1));
    try (var received = SharedFileServer.fetch(Path.of(address[3]), descriptor, stamp)) {
      return FileChannel.open(received.path(), READ, WRITE);
    }
  }

  private static MemorySegment map(
      String address, long offset, long size, Arena arena, boolean fill) throws IOException {
    String[] fields = address.split("@", 4);
    long stamp = Long.parseUnsignedLong(fields[0], 16);
    // An interrupt closes a channel, and the program's threads may be interrupted at any time.
    boolean interrupted = false;
    try {
      while (true) {
        interrupted |= Thread.interrupted();
        try (FileChannel channel = open(fields, stamp)) {
          ByteBuffer found = ByteBuffer.allocate(Long.BYTES);
          if (channel.read(found, 0) != Long.BYTES || found.getLong(0) != stamp) {
            throw new IOException("its address leads to another file");
          }
          if (fill) {
            fillWithZeros(channel, HEADER + offset, size);
          } else if (HEADER + offset + size > channel.size()) {
            throw new IOException("the file ends before the region that was announced");
          }
          return channel.map(FileChannel.MapMode.READ_WRITE, HEADER + offset, size, arena);
        } catch (ClosedByInterruptException again) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static void fillWithZeros(FileChannel channel, long start, long size) throws IOException {
    ByteBuffer zeros = ByteBuffer.allocate((int) Math.min(ZEROS, size));
    for (long done = 0; done < size; ) {
      zeros.clear().limit((int) Math.min(zeros.capacity(), size - done));
      done += channel.write(zeros, start + done);
    }
  }

  private static Path descriptorOf(Path file) throws IOException {
    Path links = OWN_PROCESS.toRealPath().resolve("fd");
    String[] names = links.toFile().list();
    // The newest descriptor is usually the highest, and a JVM of many ranks has thousands.
    for (int at = names == null ? -1 : names.length - 1; at >= 0; at--) {
      Path link = links.resolve(Objects.requireNonNull(names)[at]);
      if (leadsTo(link, file)) {
        return link;
      }
    }
    throw new IOException("no descriptor of this process leads to " + file);
  }

  private static boolean leadsTo(Path link, Path file) {
    try {
      return Files.readSymbolicLink(link).equals(file);
    } catch (IOException closedMeanwhile) {
      return false;
    }
  }
}
