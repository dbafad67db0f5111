package org.jmca.runtime.osgi;

import java.util.List;
import org.jmca.base.Scope;
import org.jmca.base.container.ForeignContainer;
import org.jmca.runtime.Rank;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/** Finalizes a container's rank at once, whichever of its components have stopped before it. */
final class RankEnd {
  private static final int RECALLS = 3;

  private RankEnd() {}

  static void close(Rank rank, ForeignContainer container) {
    try (Scope recalled = new Scope("the rank's end")) {
      try {
        keepPtl(rank, container, recalled);
        if (rank.progress().failure() == null && NeededComponents.lackOf(rank) != null) {
          leaveWithoutMessages(rank);
        }
      } finally {
        rank.close();
      }
    }
  }

  /** A component that stops from now on stays open for the rest of the rank's life. */
  private static void keepPtl(Rank rank, ForeignContainer container, Scope recalled) {
    for (int attempt = 1; ; attempt++) {
      Scope rest = new Scope("the rank's last moments");
      rank.mca().holdContainerEvents(rest);
      if (!rank.lacksPtl() || rank.progress().failure() != null || attempt > RECALLS) {
        return;
      }
      rest.close();
      container.recall(List.of("ptl"), recalled);
    }
  }

  private static void leaveWithoutMessages(Rank rank) {
    rank.progress().callFor(null);
    try (Scope left = new Scope("the rank's windows and files")) {
      left.onClose(() -> failWithoutPtl(rank));
      rank.windows().live().forEach(window -> left.onClose(() -> rank.windows().leave(window)));
      rank.files().live().forEach(file -> left.onClose(() -> rank.files().leave(file)));
    }
  }

  private static void failWithoutPtl(Rank rank) {
    if (rank.lacksPtl()) {
      String reason = rank.self() + " cannot finalize, as the bundle of its ptl has been removed";
      rank.progress().fail(new MpiError(ErrorClass.OTHER, reason));
      if (rank.hasLauncher()) {
        rank.mca().context("mpi").log().warn(reason);
      }
    }
  }
}
