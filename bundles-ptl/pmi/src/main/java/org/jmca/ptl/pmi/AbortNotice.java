package org.jmca.ptl.pmi;

import java.io.IOException;
import org.jmca.spi.ptl.JobInfo;

/**
 * Tells the ranks of other hosts that a job has been aborted, so that they can tell the launcher's
 * SIGTERM from anybody else's. It is a published name, as a put shows only after a barrier.
 */
record AbortNotice(PmiClient launcher, JobInfo job) {
  private static final int ANSWER_SECONDS = 5;
  private static final String PORT = "aborted";

  void post() {
    if (job.spansHosts()) {
      try {
        launcher.ask(
            "publish_name " + service() + " port=" + PORT, "publish_result", ANSWER_SECONDS);
      } catch (IOException _) {
        // With no name service, each host gives a report.
      }
    }
  }

  boolean isPosted() {
    try {
      return job.spansHosts()
          && PORT.equals(
              launcher
                  .ask("lookup_name " + service(), "lookup_result", ANSWER_SECONDS)
                  .fields()
                  .get("port"));
    } catch (IOException _) {
      return false;
    }
  }

  private String service() {
    return "service=jmca-" + job.id();
  }
}
