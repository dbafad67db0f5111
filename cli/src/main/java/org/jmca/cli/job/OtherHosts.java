package org.jmca.cli.job;

import org.jmca.spi.plm.RankProcesses;

/**
 * The hosts of a job other than the launcher's, each with a helper that is ready to start ranks.
 */
public interface OtherHosts {
  /** Hears, on any thread, what ends the job. */
  interface Losses {
    void lost(int status, String report);
  }

  /** The processes of all hosts. The helpers relay their ranks' links to the port. */
  RankProcesses beside(RankProcesses local, int linkPort, Losses losses);

  /** Tells every host of a rank that has left after Finalize, with no word to its peers. */
  void hasLeft(int rank);
}
