package org.jmca.itests.comm;

import org.jmca.itests.harness.Cases;
import org.junit.jupiter.api.Test;

class CommunicatorsIT {
  @Test
  void groupsCommunicatorsAndTopologies() {
    Cases.of(CommunicatorCases.class, TopologyCases.class).passOn(5);
  }

  @Test
  void churnLeavesNothingBehind() {
    Cases.of(ChurnCases.class).passOn(2);
  }
}
