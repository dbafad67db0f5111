package org.jmca.itests.objects;

import org.jmca.itests.harness.Cases;
import org.junit.jupiter.api.Test;

class ObjectsIT {
  @Test
  void everyCasePasses() {
    String filter = "-J-Djdk.serialFilter=!" + ObjectCases.Forbidden.class.getName();
    Cases.of(ObjectCases.class).passOn(3, filter);
  }
}
