package org.jmca.support.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jmca.support.linux.Hosts;
import org.jmca.support.linux.Namespaces;
import org.jspecify.annotations.Nullable;

/**
 * The files by which processes say that they hold a job's folder.
 *
 * <pre>
 * held-by-HOST+PID                        live while the host has that process
 * held-by-HOST@NAMESPACE.PID.START_TIME   live while it is locked
 * </pre>
 *
 * <p>The second is for a process in a PID namespace, whose id means nothing to the others.
 */
final class FolderMarks {
  static final String PREFIX = "held-by-";

  /** Among the fields of {@code /proc/PID/stat} that follow the process's name. */
  private static final int START_TIME_FIELD = 20;

  private FolderMarks() {}

  /** Makes this process's mark. The result, if any, must stay open for as long as that is there. */
  static @Nullable Closeable place(Path folder) throws IOException {
    Path mark = folder.resolve(ownName());
    if (!Namespaces.hasOwnPids()) {
      Files.write(mark, new byte[0]);
      return null;
    }
    // Under its real name it must never be seen unlocked.
    Path draft = folder.resolve("draft-" + mark.getFileName());
    RandomAccessFile file = new RandomAccessFile(draft.toFile(), "rw");
    try {
      lock(file);
      Files.move(draft, mark, StandardCopyOption.ATOMIC_MOVE);
      return file;
    } catch (IOException failure) {
      file.close();
      throw failure;
    }
  }

  /** A mark that cannot be judged from here, such as another host's, counts as live. */
  static boolean isLive(Path mark) throws IOException {
    String name = mark.getFileName().toString();
    String host = PREFIX + Hosts.localName();
    if (name.startsWith(host + "@")) {
      // Closing any descriptor of a file gives up this process's lock on it.
      return name.equals(ownName()) || isLocked(mark);
    }
    return !name.startsWith(host + "+")
        || Namespaces.hasOwnPids()
        || ProcessHandle.of(Long.parseLong(name.substring(host.length() + 1))).isPresent();
  }

  static String ownName() throws IOException {
    long pid = ProcessHandle.current().pid();
    if (!Namespaces.hasOwnPids()) {
      return PREFIX + Hosts.localName() + "+" + pid;
    }
    // The next container may get the same namespace and the same id.
    String stat = Files.readString(Path.of("/proc/self/stat"), ISO_8859_1);
    String started = stat.substring(stat.lastIndexOf(')')).split(" ", -1)[START_TIME_FIELD];
    return PREFIX + Hosts.localName() + "@" + Namespaces.pid() + "." + pid + "." + started;
  }

  private static void lock(RandomAccessFile file) {
    try {
      var _ = file.getChannel().tryLock();
    } catch (IOException _) {
      // This file system has no locks, so nobody will find the mark unlocked either.
    }
  }

  private static boolean isLocked(Path mark) {
    try (FileChannel channel = FileChannel.open(mark)) {
      return channel.tryLock(0, Long.MAX_VALUE, true) == null;
    } catch (NoSuchFileException _) {
      return false;
    } catch (IOException | OverlappingFileLockException _) {
      return true;
    }
  }
}
