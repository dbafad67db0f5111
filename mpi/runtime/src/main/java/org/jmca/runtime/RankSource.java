package org.jmca.runtime;

import org.jmca.base.host.ClassLoaders;
import org.jmca.runtime.osgi.SharedRank;

/**
 * Gives {@code MPI.Init} its rank. A launcher of thread ranks loads package {@code mpi} once per
 * rank, with a class loader that implements this.
 */
public interface RankSource {
  /** Starts the rank, in the thread that called Init. Finalize closes it. */
  Rank startRank();

  /** A facade's rank: its container's, the one that its class loader offers, or this process's. */
  static RankLease leaseFor(Class<?> facade) {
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
