package org.jmca.runtime;

/**
 * Gives {@code MPI.Init} its rank. A launcher of thread ranks loads package {@code mpi} once per
 * rank, with a class loader that implements this.
 */
public interface RankSource {
  /** Starts the rank, in the thread that called Init. Finalize closes it. */
  Rank startRank();
}
