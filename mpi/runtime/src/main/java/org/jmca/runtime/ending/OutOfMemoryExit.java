package org.jmca.runtime.ending;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

/** Ends a JVM of ours whose heap has no room even for a report. All is made ready beforehand. */
public final class OutOfMemoryExit {
  private final FileOutputStream err = new FileOutputStream(FileDescriptor.err);
  private final Runtime runtime = Runtime.getRuntime();
  private final byte[] line;

  /** The subject is such as "rank 2". */
  public OutOfMemoryExit(String subject) {
    line = "jmca: ".concat(subject).concat(" ran out of memory\n").getBytes(UTF_8);
    // Resolving a class for the first time allocates, and handlers catch this one.
    var _ = OutOfMemoryError.class.getName();
  }

  /** Says so and halts. Of several callers, only the first prints. */
  public synchronized void halt(int status) {
    try {
      err.write(line);
    } catch (IOException _) {
      // The status still tells the launcher.
    } finally {
      runtime.halt(status);
    }
  }
}
