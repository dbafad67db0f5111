package org.jmca.io.nio;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Which files have their accesses locked. */
enum Locking {
  /** Those on NFS. */
  AUTO,
  ALWAYS,
  NEVER;

  private static final Path MOUNTS = Path.of("/proc/self/mountinfo");

  boolean appliesTo(Path file) {
    return this == ALWAYS || (this == AUTO && fileSystemOf(file).startsWith("nfs"));
  }

  /**
   * Linux's mounts are looked up by device. The JDK goes by the folder, and so takes NFS for the
   * automounter, or whatever else was mounted there first.
   */
  private static String fileSystemOf(Path file) {
    try {
      if (Files.isReadable(MOUNTS)) {
        long device = (Long) Files.getAttribute(file, "unix:dev");
        // A mount point's name may be any bytes.
        Optional<String> type =
            typeOf(device, Files.readAllLines(MOUNTS, StandardCharsets.ISO_8859_1));
        if (type.isPresent()) {
          return type.get();
        }
      }
      return Files.getFileStore(file).type();
    } catch (IOException _) {
      // The file has been removed, or a sandbox hides the mounts.
      return "";
    }
  }

  /** A line has "major:minor" as its third word, and the type after a lone hyphen. */
  static Optional<String> typeOf(long device, List<String> mounts) {
    long major = (device >>> 8 & 0xfff) | (device >>> 32 & 0xfffff000L);
    long minor = (device & 0xff) | (device >>> 12 & 0xffffff00L);
    String wanted = major + ":" + minor;
    for (String line : mounts) {
      List<String> words = List.of(line.split(" "));
      if (words.indexOf(wanted) == 2) {
        return Optional.of(words.get(words.indexOf("-") + 1));
      }
    }
    return Optional.empty();
  }
}
