package org.jmca.support.launch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Lets a process of {@code jmca run} leave without a word, as by {@code Runtime.halt}, after a
 * Finalize that keeps its rank open. The marks are files in the job's folder, which outlast it.
 */
public final class FinalizedExits {
  private static final String MAY_LEAVE = "may-leave.";
  private static final String HAS_LEFT = "has-left.";

  private FinalizedExits() {}

  /** By the rank itself. */
  public static void setAllowed(Path jobFolder, int rank, boolean allowed) throws IOException {
    Path mark = jobFolder.resolve(MAY_LEAVE + rank);
    if (allowed) {
      Files.write(mark, new byte[0]);
    } else {
      Files.deleteIfExists(mark);
    }
  }

  /** By the launcher, when the rank is gone. Returns whether it was allowed to leave. */
  public static boolean accept(Path jobFolder, int rank) {
    try {
      Files.move(jobFolder.resolve(MAY_LEAVE + rank), jobFolder.resolve(HAS_LEFT + rank));
      return true;
    } catch (IOException notAllowed) {
      return false;
    }
  }

  public static boolean isAllowed(Path jobFolder, int rank) {
    return Files.exists(jobFolder.resolve(MAY_LEAVE + rank));
  }

  /** By the launcher's helper, for the ranks of its host, once the launcher has accepted. */
  public static void markLeft(Path jobFolder, int rank) throws IOException {
    Files.write(jobFolder.resolve(HAS_LEFT + rank), new byte[0]);
  }

  public static boolean hasLeft(Path jobFolder, int rank) {
    return Files.exists(jobFolder.resolve(HAS_LEFT + rank));
  }
}
