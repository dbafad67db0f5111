package org.jmca.itests.swap;

import mpi.Session;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankOptions;

/**
 * Rank 1's container stops a bundle under traffic, and never starts it again. With a second
 * argument, it waits for input first.
 */
public final class Bereaved {
  private Bereaved() {}

  public static void main(String[] args) throws Exception {
    Rank rank = Rank.start(RankOptions.ofProcess());
    Session session = Session.over(rank, rank::close);
    Traffic traffic = new Traffic(session.world());
    traffic.round();
    if (args.length > 1) {
      session.world().barrier();
      System.out.println("ready " + rank.job().rank() + " " + ProcessHandle.current().pid());
      var _ = System.in.read();
    }
    if (rank.job().rank() == 1) {
      Soak.bundleOf(rank, args[0]).stop();
    }
    for (int round = 0; round < 6; round++) {
      traffic.round();
    }
    if (rank.job().rank() == 0) {
      System.out.println(rank.swaps().list());
    }
    session.close();
  }
}
