package org.jmca.btl.ofi;

import java.time.Duration;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Peer;
import org.jmca.spi.RankView;
import org.jmca.support.thread.Deadline;
import org.jspecify.annotations.Nullable;

/**
 * A time limit on a peer. Unless it is called off, the rank then hears that the peer cannot be
 * reached.
 */
final class PeerTimeout extends RetryQueue.Retry {
  /** A peer that has died is named by its launcher meanwhile, which knows why. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Fabric fabric;
  private final Peer peer;
  private @Nullable Deadline deadline;
  private String trouble = "";

  PeerTimeout(Fabric fabric, Peer peer) {
    this.fabric = fabric;
    this.peer = peer;
  }

  /**
   * A provider may try to connect for ever. In a job that survives failures, a peer may be paused
   * for any time.
   */
  void awaitFirstAnswer() {
    if (!fabric.rank.survivesFailures()) {
      awaitAnswer("");
    }
  }

  void awaitAnswer(String since) {
    Duration limit = fabric.settings.connectTimeout();
    if (deadline == null) {
      begin(limit, since + "it has not answered within " + limit.toSeconds() + " s");
    }
  }

  void reportSoon(String reason) {
    if (deadline == null || deadline.left().compareTo(GRACE) > 0) {
      begin(GRACE, reason);
    }
  }

  void callOff() {
    deadline = null;
  }

  @Override
  boolean attempt() {
    RankView rank = fabric.rank;
    if (deadline != null && deadline.hasPassed()) {
      deadline = null;
      if (rank.dependsOn(peer)) {
        String detail =
            "%s cannot reach %s through libfabric's %s: %s"
                .formatted(rank.self(), peer, fabric.endpoint.provider, trouble);
        rank.cannotReach(peer, new MpiError(ErrorClass.PROC_ABORTED, detail));
      }
    }
    return deadline == null;
  }

  private void begin(Duration limit, String why) {
    deadline = Deadline.after(limit);
    trouble = why;
    fabric.retries.add(this);
  }
}
