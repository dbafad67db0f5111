package org.jmca.itests.datatype;

import org.jmca.itests.harness.Cases;
import org.junit.jupiter.api.Test;

class DatatypeIT {
  @Test
  void everyCasePasses() {
    Cases.of(
            BufferCases.class,
            ValidBufferCases.class,
            TypeCases.class,
            HandleCases.class,
            OpCases.class)
        .passOn(2);
  }
}
