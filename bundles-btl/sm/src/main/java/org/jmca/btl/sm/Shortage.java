package org.jmca.btl.sm;

import java.io.IOException;
import org.jmca.base.Log;
import org.jmca.support.SharedFile;

/**
 * Tells of shared memory that cannot be had. The words are the same on every rank, at start-up and
 * later, so a job gives them once.
 *
 * @param matters false for a rank that is alone on its host
 */
record Shortage(String directory, boolean matters, Log log) {
  /** Warns, and returns the reason. */
  String report(IOException failure) {
    String reason = "no shared memory in %s (%s)".formatted(directory, SharedFile.reason(failure));
    if (matters) {
      log.warn(reason + "; the job goes on with its other transports");
    }
    return reason;
  }
}
