package org.jmca.runtime;

import org.jmca.runtime.osgi.SharedRank;
import org.osgi.framework.BundleReference;

/**
 * Gives {@code MPI.Init} its rank. A launcher of thread ranks loads package {@code mpi} once per
 * rank, with a class loader that implements this.
 */
public interface RankSource {
  /** Starts the rank, in the thread that called Init. Finalize closes it. */
  Rank startRank();

  /** As {@link #startFor}, but a facade that is a bundle shares its container's rank. */
  static RankLease leaseFor(Class<?> facade) {
    if (facade.getClassLoader() instanceof BundleReference) {
      return SharedRank.find().lease();
    }
    Rank rank = startFor(facade);
    return new RankLease(rank, rank::close);
  }

  /** The rank that a facade's class loader offers, or else the one rank of this process. */
  static Rank startFor(Class<?> facade) {
    return facade.getClassLoader() instanceof RankSource source
        ? source.startRank()
        : Rank.start(RankOptions.ofProcess());
  }
}
