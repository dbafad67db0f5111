package org.jmca.itests.datatype;

import java.util.stream.Stream;
import org.jmca.itests.harness.Cases;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class DatatypeIT {
  @TestFactory
  Stream<DynamicTest> everyCasePasses() {
    return Cases.of(
            BufferCases.class,
            ValidBufferCases.class,
            TypeCases.class,
            HandleCases.class,
            OpCases.class)
        .on(2);
  }
}
