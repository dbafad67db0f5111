package org.jmca.support.launch;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/**
 * Files outside a job's folder that a killed rank would leave, such as a library's in {@code
 * /dev/shm}. A link in the folder names each, and removing the folder removes them.
 */
public final class OutsideFiles {
  private static final String PREFIX = "leftover-";

  private OutsideFiles() {}

  /** Closing the result, once the file has gone in order, takes the link away. */
  public static Closeable note(Path jobFolder, Path file) throws IOException {
    Path link = Files.createSymbolicLink(jobFolder.resolve(nameOfLinkTo(file)), file);
    return () -> Files.deleteIfExists(link);
  }

  /** As {@link #note}, for a file that is about to be made under a random name. */
  public static Closeable expect(Path jobFolder, Path file) {
    try {
      Path link =
          Files.createSymbolicLink(
              jobFolder.resolve(PREFIX.concat(String.valueOf(file.getFileName()))),
              file.toAbsolutePath());
      return () -> Files.deleteIfExists(link);
    } catch (IOException _) {
      return () -> {}; // The job can do without: only a kill in the next instant would leave the
      // file.
    }
  }

  /** Deletes the file that an entry of a job's folder names, if it is such a link. */
  static void removeTargetOf(Path entry) {
    String name = String.valueOf(entry.getFileName());
    try {
      if (name.startsWith(PREFIX) && Files.isSymbolicLink(entry)) {
        Path file = Files.readSymbolicLink(entry);
        if (name.equals(PREFIX + file.getFileName()) || name.equals(nameOfLinkTo(file))) {
          Files.delete(file);
        }
      }
    } catch (IOException _) {
      // Its owner has removed it.
    }
  }

  /** A later process may give its own file the same path, but not the same inode. */
  private static String nameOfLinkTo(Path file) throws IOException {
    return PREFIX + Files.getAttribute(file, "unix:ino", LinkOption.NOFOLLOW_LINKS);
  }
}
