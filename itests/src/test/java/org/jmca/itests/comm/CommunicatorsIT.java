package org.jmca.itests.comm;

import java.util.stream.Stream;
import org.jmca.itests.harness.Cases;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class CommunicatorsIT {
  @TestFactory
  Stream<DynamicTest> groupsCommunicatorsAndTopologies() {
    return Cases.of(CommunicatorCases.class, TopologyCases.class).on(5);
  }

  @TestFactory
  Stream<DynamicTest> churnLeavesNothingBehind() {
    return Cases.of(ChurnCases.class).on(2);
  }
}
