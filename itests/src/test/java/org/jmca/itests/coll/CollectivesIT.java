package org.jmca.itests.coll;

import org.jmca.itests.harness.Cases;
import org.junit.jupiter.api.Test;

/** Every collective through package mpi. */
class CollectivesIT {
  @Test
  void onFiveRanks() {
    Cases.of(IntraCases.class, InterCases.class, ProgramCases.class, FailureCases.class).passOn(5);
  }

  @Test
  void failuresOverTcpInASmallHeap() {
    Cases.of(FailureCases.class, ScratchCases.class).passOn(3, "--mca", "btl", "tcp", "-J-Xmx48m");
  }

  @Test
  void onTwoRanksUnderTheGuard() {
    Cases.of(IntraCases.class, ProgramCases.class, FailureCases.class)
        .passOn(2, "--mca", "mca_base_guard", "true");
  }
}
