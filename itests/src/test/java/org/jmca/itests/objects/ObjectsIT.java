package org.jmca.itests.objects;

import java.util.stream.Stream;
import org.jmca.itests.harness.Cases;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ObjectsIT {
  @TestFactory
  Stream<DynamicTest> everyCasePasses() {
    String filter = "-J-Djdk.serialFilter=!" + ObjectCases.Forbidden.class.getName();
    return Cases.of(ObjectCases.class).on(3, filter);
  }
}
