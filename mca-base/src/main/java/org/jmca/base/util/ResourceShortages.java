package org.jmca.base.util;

import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Names a lack of file descriptors, or of room in the temporary folder. Either makes whatever comes
 * next fail, in words that point elsewhere. This is for after a failure: it tries things out.
 */
public final class ResourceShortages {
  private static final String EMFILE = "Too many open files";
  private static final String RAISE = "raise the limit on open files (ulimit -n)";
  private static final String NO_DESCRIPTORS = "too many open files; " + RAISE;
  private static final Path NULL_DEVICE = Path.of("/dev/null");

  // A failed step has given back what it took, so a probe must ask for more than one step does.
  private static final int PROBE_FILES = 8;
  private static final int PROBE_FILE_BYTES = 32 << 10;

  private ResourceShortages() {}

  /** A report, with what to do if it tells of too many open files. */
  public static String withAdvice(String report) {
    if (!report.contains(EMFILE) || report.contains(RAISE)) {
      return report;
    }
    int lineEnd = report.indexOf('\n');
    int at = lineEnd < 0 ? report.length() : lineEnd;
    return report.substring(0, at) + "; " + RAISE + report.substring(at);
  }

  /** What to say if this process failed for lack of descriptors, or else null. */
  public static @Nullable String ofDescriptors(Throwable failure) {
    // The system's words may be translated, so they are not the only sign.
    return mentionsDescriptors(failure) || lacksDescriptors() || starvedSpawn(failure)
        ? NO_DESCRIPTORS
        : null;
  }

  /** What to say if this process is short of descriptors or cannot write there, or else null. */
  public static @Nullable String in(Path temporaryFolder) {
    try {
      fill(temporaryFolder, PROBE_FILES);
      return lacksDescriptors() ? NO_DESCRIPTORS : null;
    } catch (IOException e) {
      return cannotWrite(temporaryFolder, e);
    }
  }

  /** What to say of a failure to make something in the temporary folder. */
  public static String cannotWrite(Path temporaryFolder, IOException failure) {
    String descriptors = ofDescriptors(failure);
    return descriptors != null
        ? descriptors
        : "cannot write in the temporary folder "
            + temporaryFolder
            + ": "
            + reasonOf(failure)
            + ". Mend that, or set JMCA_TMPDIR to another folder";
  }

  private static String reasonOf(IOException failure) {
    return switch (failure) {
      case AccessDeniedException _ -> "Permission denied";
      case FileAlreadyExistsException e -> e.getFile() + " is not a folder";
      case NoSuchFileException _ -> "No such file or directory";
      case FileSystemException e when e.getReason() != null -> e.getReason();
      default -> String.valueOf(failure.getMessage());
    };
  }

  private static boolean mentionsDescriptors(@Nullable Throwable failure) {
    return failure != null
        && (String.valueOf(failure.getMessage()).contains(EMFILE)
            || mentionsDescriptors(failure.getCause()));
  }

  /** The JDK's helper for starting a process needs more than any other step, and cannot say so. */
  private static boolean starvedSpawn(Throwable failure) {
    return String.valueOf(failure.getMessage()).contains("spawn helper")
        && !canOpen(2 * PROBE_FILES);
  }

  private static boolean lacksDescriptors() {
    return Files.exists(NULL_DEVICE) && !canOpen(PROBE_FILES);
  }

  private static boolean canOpen(int count) {
    try (FileInputStream _ = new FileInputStream(NULL_DEVICE.toFile())) {
      return count == 1 || canOpen(count - 1);
    } catch (IOException _) {
      return false;
    }
  }

  private static void fill(Path folder, int count) throws IOException {
    Path file = folder.resolve("probe-" + ProcessHandle.current().pid() + "-" + count);
    try {
      Files.write(file, new byte[PROBE_FILE_BYTES]);
      if (count > 1) {
        fill(folder, count - 1);
      }
    } finally {
      var _ = file.toFile().delete();
    }
  }
}
