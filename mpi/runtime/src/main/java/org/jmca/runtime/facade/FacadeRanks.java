package org.jmca.runtime.facade;

import org.jmca.base.util.ClassLoaders;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankLease;
import org.jmca.runtime.RankOptions;
import org.jmca.runtime.RankSource;
import org.jmca.runtime.osgi.SharedRank;

/** Finds the rank that a copy of package {@code mpi} stands for. */
public final class FacadeRanks {
  private FacadeRanks() {}

  /** A facade's rank: its container's, the one that its class loader offers, or this process's. */
  public static RankLease leaseFor(Class<?> facade) {
    ClassLoader loader = facade.getClassLoader();
    if (ClassLoaders.isOfBundle(loader)) {
      return SharedRank.find().lease();
    }
    Rank rank =
        loader instanceof RankSource source
            ? source.startRank()
            : Rank.start(RankOptions.ofProcess());
    return new RankLease(rank, rank::close);
  }
}
