package org.jmca.itests.coll;

import mpi.Intracomm;
import mpi.MPIException;
import org.jmca.itests.harness.Cases;
import org.jmca.junit.MpiTest;
import org.junit.jupiter.api.Test;

/** Every collective through package mpi. */
class CollectivesIT {
  @Test
  void onFiveRanks() {
    Cases.of(
            IntraCases.class,
            InterCases.class,
            ProgramCases.class,
            FailureCases.class,
            BoundCases.class)
        .passOn(5);
  }

  @Test
  void failuresOverTcpInASmallHeap() {
    Cases.of(FailureCases.class, ScratchCases.class).passOn(3, "--mca", "btl", "tcp", "-J-Xmx48m");
  }

  /** Sizes far apart choose different algorithms, and shared memory for some ranks alone. */
  @MpiTest(
      ranks = {5, 8},
      timeoutSeconds = 180)
  void aRankWithAnotherSizeNeverCausesAWrongValueOrAHang(Intracomm world) throws MPIException {
    RandomDisagreements.run(world, 150);
  }

  @Test
  void boundOnTwoRanks() {
    Cases.of(BoundCases.class).passOn(2);
  }

  @Test
  void onTwoRanksUnderTheGuard() {
    Cases.of(IntraCases.class, ProgramCases.class, FailureCases.class)
        .passOn(2, "--mca", "mca_base_guard", "true");
  }
}
