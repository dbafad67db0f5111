package org.jmca.runtime.control;

import org.jmca.spi.PeerId;
import org.jspecify.annotations.Nullable;

/** What the control channel knows of the jobs that this one has joined. */
public interface OtherJobs {
  /** A rank of such a job, with the address that it published. */
  record Callee(PeerId id, String address, boolean sameHost) {}

  /** Null for a job that this rank has not been introduced to. */
  @Nullable String secretWith(String job);

  /** By its index in the table of peers, where it follows the ranks of this job. */
  Callee callee(int index);
}
