package org.jmca.itests.coll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.harness.Cases.fails;

import java.lang.ref.Reference;
import java.nio.LongBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** For ranks with a heap of 48 MiB. */
final class ScratchCases {
  private ScratchCases() {}

  /** Buffers that overlap are copied first, for which one rank has no room. */
  static void aLackOfScratchMemoryOnOneRankFailsAll(Intracomm world) throws MPIException {
    int count = 2 << 20;
    LongBuffer in = MPI.newLongBuffer(count + 1);
    LongBuffer out = in.slice(1, count);
    byte[][] ballast = new byte[world.getRank() == 1 ? 290 : 0][100 << 10];
    for (int round = 0; round < 2; round++) {
      for (Forms form : Forms.values()) {
        fails(
            MPI.ERR_NO_MEM,
            "",
            () -> form.call(world, "allReduce", in, out, count, MPI.LONG, MPI.SUM));
      }
      // The second round is in shared memory.
      for (int call = 0; call < 40; call++) {
        int[] ranks = {1};
        world.allReduce(ranks, 1, MPI.INT, MPI.SUM);
        assertThat(ranks).containsExactly(world.getSize());
      }
    }
    Reference.reachabilityFence(ballast);
  }
}
