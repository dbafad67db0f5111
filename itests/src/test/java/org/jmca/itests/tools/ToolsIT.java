package org.jmca.itests.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import mpi.File;
import mpi.MPI;
import mpi.MPIException;
import mpi.Session;
import mpi.Tools;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Manual;
import org.jmca.junit.MpiTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ToolsIT {
  private static final String BUFFER = "io_nio_buffer_size";

  @MpiTest(ranks = 1, mca = BUFFER + "=8k")
  void parametersAreListedWithTheirSources(Session session) throws MPIException {
    Tools tools = Tools.of(session);
    assertThat(tools.parameters())
        .extracting(Tools.Parameter::name)
        .contains("btl", "pml_ob1_eager_credit", BUFFER)
        .isSorted();
    assertThat(tools.parameter(BUFFER))
        .extracting("framework", "component", "source", "level", "settable")
        .containsExactly("io", "nio", "command line", 4, true);
    assertThat(tools.get(BUFFER)).isEqualTo("8192");
    assertThat(tools.parameter("coll_tuned_bcast_algorithm").choices()).contains("binomial");
  }

  @MpiTest
  void aWriteTakesEffectOnItsRankAlone(Session session, @TempDir Path folder) throws MPIException {
    Tools tools = Tools.of(session);
    boolean writer = session.world().getRank() == 1;
    if (writer) {
      tools.set(BUFFER, "2k");
      assertThat(tools.parameter(BUFFER).source()).isEqualTo("run-time write");
    }
    try (File file = new File(session.world(), folder + "/f", MPI.MODE_CREATE | MPI.MODE_RDWR)) {
      assertThat(file.getInfo().get("cb_buffer_size")).isEqualTo(writer ? "2048" : "1048576");
    }
  }

  @MpiTest(ranks = 3)
  void oneRankWritesForAll(Session session) throws MPIException {
    Tools tools = Tools.of(session);
    if (session.world().getRank() == 2) {
      tools.setEverywhere(BUFFER, "4k");
      refused("plenty", () -> tools.setEverywhere(BUFFER, "plenty"));
    }
    session.world().barrier();
    assertThat(tools.get(BUFFER)).isEqualTo("4096");
  }

  @MpiTest(ranks = 1)
  void mistakesAreRefusedAndChangeNothing(Session session) throws MPIException {
    Tools tools = Tools.of(session);
    refused(BUFFER, () -> tools.set("io_nio_bufer_size", "2k"));
    refused("plenty", () -> tools.set(BUFFER, "plenty"));
    refused("pml_ob1_eager_credit", () -> tools.set("pml_ob1_eager_credit", "1m"));
    refused("no parameter nothing", () -> tools.get("nothing"));
    refused("no counter nothing", () -> tools.read("nothing"));
    assertThat(tools.parameter(BUFFER).source()).isEqualTo("default");
  }

  @MpiTest
  void countersFollowTheProgram(Session session) throws MPIException {
    Tools tools = Tools.of(session);
    long before = tools.read("coll_base_calls");
    session.world().barrier();
    session.world().barrier();
    assertThat(tools.counters())
        .filteredOn(counter -> counter.name().equals("coll_base_calls"))
        .singleElement()
        .extracting("value", "gauge")
        .containsExactly(before + 2, false);
  }

  @Test
  void theManualsProgramRuns(@TempDir Path folder) throws Exception {
    Path program = folder.resolve("Tune.java");
    Files.writeString(program, Manual.blocks("tools.md", "java").getFirst());
    assertThat(Launch.jmca("run", "-n", 2, program).run().assertClean().out())
        .isEqualTo(Manual.blocks("tools.md", "text").getFirst());
  }

  private static void refused(String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .hasMessageContaining(words)
        .isInstanceOfSatisfying(
            MPIException.class, e -> assertThat(e.getErrorClass()).isEqualTo(MPI.ERR_ARG));
  }
}
