package org.jmca.itests.swap;

import java.util.concurrent.FutureTask;
import mpi.MPI;
import mpi.Session;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankOptions;
import org.jmca.shaded.osgi.framework.Bundle;
import org.jmca.shaded.osgi.framework.BundleException;

/** Under traffic, rank 1's container starts a second btl/sm beside the first, and stops it. */
public final class TwoVersions {
  private TwoVersions() {}

  public static void main(String[] args) throws Exception {
    Rank rank = Rank.start(RankOptions.ofProcess());
    Session session = Session.over(rank, rank::close);
    Traffic traffic = new Traffic(session.world());
    traffic.round();
    FutureTask<String> commands = new FutureTask<>(() -> comeAndGo(rank, args[0]));
    if (rank.job().rank() == 1) {
      Thread.ofPlatform().start(commands);
    }
    boolean[] done = {false};
    while (!done[0]) {
      traffic.round();
      done[0] = commands.isDone();
      session.world().bcast(done, 1, MPI.BOOLEAN, 1);
    }
    traffic.round();
    if (rank.job().rank() == 1) {
      System.out.println(commands.get());
    }
    session.close();
  }

  private static String comeAndGo(Rank rank, String location) throws BundleException {
    Bundle second = Soak.bundleOf(rank, "btl/sm").getBundleContext().installBundle(location);
    second.start();
    String meanwhile = rank.swaps().list();
    second.stop();
    return meanwhile + rank.swaps().list();
  }
}
