package org.jmca.runtime.route;

import org.jmca.base.Selected;
import org.jmca.spi.Peer;
import org.jmca.spi.Progress;
import org.jmca.spi.btl.BtlModule;
import org.jmca.spi.ptl.JobInfo;

/**
 * Sees that a host cannot die unnoticed while ranks only wait for it. A transport watches the peers
 * that it is connected to, so the first rank of each host connects to the rank before it, which is
 * on another. That joins all hosts in a tree, with one connection for each.
 */
public final class HostWatch {
  private HostWatch() {}

  /** Not under the lock. After a loss it is called again, and counts the living alone. */
  public static void start(JobInfo job, Peers peers, Router router, Progress progress) {
    LostPeers lost = router.lost();
    int rank = job.rank() - 1;
    while (rank >= 0 && lost.contains(rank)) {
      rank--;
    }
    if (rank < 0 || job.isLocal(rank)) {
      return;
    }
    for (int local : job.localRanks()) {
      if (local < rank && !lost.contains(local)) {
        return;
      }
    }
    Peer before = peers.get(rank);
    // Ranks that no transport joins are an error only if they talk.
    if (isReached(before, peers.card(before), router)) {
      progress.lock();
      try {
        boolean _ = router.route(before.index()).isOpen();
      } finally {
        progress.unlock();
      }
    }
  }

  private static boolean isReached(Peer peer, Card card, Router router) {
    for (Selected<BtlModule> transport : router.transports()) {
      byte[] address = card.address(transport.instance().identity());
      if (address != null && transport.module().reaches(peer, address)) {
        return true;
      }
    }
    return false;
  }
}
