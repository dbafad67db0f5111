package org.jmca.itests.comm;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import mpi.Intracomm;
import mpi.MPIException;
import org.jmca.itests.harness.Cases;

/** Communicators that come and go leave nothing behind. */
final class ChurnCases {
  private static final long SLACK_BYTES = 2 << 20;

  private ChurnCases() {}

  static void aMillionDupsLeakNothing(Intracomm world) throws MPIException {
    long before = Cases.usedHeap();
    for (int i = 0; i < 1_000_000; i++) {
      world.dup().free();
    }
    assertThat(Cases.usedHeap() - before).isLessThan(SLACK_BYTES);
  }

  static void communicatorsThatWereUsedLeakNothing(Intracomm world) throws MPIException {
    long before = Cases.usedHeap();
    int other = 1 - world.getRank();
    int[] data = {0};
    for (int i = 0; i < 20_000; i++) {
      try (Intracomm made = i % 2 == 0 ? world.dup() : world.split(0, 0)) {
        made.sendRecvReplace(data, 1, INT, other, i, ANY_SOURCE, ANY_TAG);
        made.iAllReduce(data, 1, INT, SUM).waitFor();
      }
    }
    assertThat(Cases.usedHeap() - before).isLessThan(SLACK_BYTES);
  }
}
