package org.jmca.itests.check;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jmca.itests.harness.Cases;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Other tests' programs, under the checks. They leave their handles to Finalize. */
class CorrectProgramsIT {
  @TestFactory
  Stream<DynamicTest> messages() throws ClassNotFoundException {
    return checked(2, "messages", "Mode", "Request", "Thread");
  }

  @TestFactory
  Stream<DynamicTest> datatypes() throws ClassNotFoundException {
    return checked(2, "datatype", "Buffer", "Type", "Handle", "Op");
  }

  @TestFactory
  Stream<DynamicTest> collectives() throws ClassNotFoundException {
    return checked(3, "coll", "Intra", "Inter");
  }

  @TestFactory
  Stream<DynamicTest> communicators() throws ClassNotFoundException {
    return checked(5, "comm", "Communicator", "Topology");
  }

  private static Stream<DynamicTest> checked(int ranks, String area, String... names)
      throws ClassNotFoundException {
    List<Class<?>> suites = new ArrayList<>();
    for (String name : names) {
      suites.add(Class.forName("org.jmca.itests." + area + "." + name + "Cases"));
    }
    return Cases.of(suites.toArray(Class<?>[]::new))
        .on(ranks, "--check", "--mca", "pml_check_handles", "false");
  }
}
