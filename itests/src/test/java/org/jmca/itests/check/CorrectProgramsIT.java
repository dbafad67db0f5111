package org.jmca.itests.check;

import java.util.ArrayList;
import java.util.List;
import org.jmca.itests.harness.Cases;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other tests' programs, under the checks. They leave their handles to Finalize. */
class CorrectProgramsIT {
  @ParameterizedTest
  @CsvSource({
    "2, messages.ModeCases messages.RequestCases messages.ThreadCases",
    "2, datatype.BufferCases datatype.TypeCases datatype.HandleCases datatype.OpCases",
    "3, coll.IntraCases coll.InterCases",
    "5, comm.CommunicatorCases comm.TopologyCases"
  })
  void runClean(int ranks, String names) throws ClassNotFoundException {
    List<Class<?>> suites = new ArrayList<>();
    for (String name : names.split(" ", 0)) {
      suites.add(Class.forName("org.jmca.itests." + name));
    }
    Cases.of(suites.toArray(Class<?>[]::new))
        .passOn(ranks, "--check", "--mca", "pml_check_handles", "false");
  }
}
