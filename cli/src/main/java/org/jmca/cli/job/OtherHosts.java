package org.jmca.cli.job;

import java.util.List;
import org.jmca.spi.plm.RankProcesses;

/**
 * The hosts of a job other than the launcher's, each with a helper that is ready to start ranks.
 */
public interface OtherHosts {
  /** Hears, on any thread, of a host that is lost with these ranks. */
  interface Losses {
    void lost(List<Integer> ranks, int status, String report);
  }

  /** The processes of all hosts. The helpers relay their ranks' links to the port. */
  RankProcesses beside(RankProcesses local, int linkPort, Losses losses);

  /** Tells every host of a rank that has left after Finalize, with no word to its peers. */
  void hasLeft(int rank);

  /** Tells every host that from now on the job goes on when a rank fails. */
  void goOn();
}
