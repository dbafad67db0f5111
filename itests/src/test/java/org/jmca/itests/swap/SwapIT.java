package org.jmca.itests.swap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;
import org.jmca.itests.swap.marked.Marked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every framework changes over with traffic in flight. */
class SwapIT {
  @TempDir Path folder;

  @Test
  void newCodeTakesOverHalfDoneOperationsAndTheOldIsCollected() throws IOException {
    Path signal = folder.resolve("go");
    try (Running job = Launch.job(3, Staged.class, signal).start()) {
      job.awaitLines("ready", 3);
      assertThat(job.ctl("update", Jars.marked(folder, "btl/sm", Marked.Btl.class)))
          .isEqualTo("updated btl/sm to 2.0.0\n");
      job.ctl("update", Jars.marked(folder, "pml/ob1", Marked.Pml.class));
      job.ctl("update", Jars.marked(folder, "coll/tuned", Marked.Coll.class));
      job.ctl("update", Jars.marked(folder, "ptl/tcp", Marked.Ptl.class));

      assertThat(job.ctl("list"))
          .containsPattern("coll/tuned +0\\S+ +draining +ranks 0-2 +replaced by version 2.0.0")
          .containsPattern("coll/tuned +2.0.0 +open +ranks 0-2")
          .containsPattern("MPI_COMM_WORLD +coll/tuned 0\\S+ +ranks 0-2 +draining")
          .containsPattern("rank 0 +to ranks 1-2 +btl/sm 2.0.0 +exclusivity")
          .doesNotContainPattern("(btl/sm|pml/ob1|ptl/tcp) +0");
      Files.createFile(signal);

      List<String> said = job.await().assertClean().lines();
      for (String line :
          List.of(
              "new Btl runs commit",
              "new Pml runs onFragment",
              "new Coll runs plan",
              "new Ptl runs fence",
              "collected 4")) {
        assertThat(said).filteredOn(line::equals).as(line).hasSize(3);
      }
    }
  }

  @Test
  void anOperatorMovesTrafficForcesAnAlgorithmAndAddsAWrapper() throws IOException {
    String ring = "coll_tuned_allreduce_ring_calls";
    String tcp = "btl_tcp_fragments_sent";
    try (Running job = Launch.job(2, Busy.class, ring, tcp).start()) {
      job.awaitLines("ready", 2);
      assertThat(job.ctl("stop", "BTL/vader")).isEqualTo("stopped btl/sm\n");
      assertThat(job.ctl("update", Distribution.component("btl/sm"))).contains("not open until");
      assertThat(job.ctl("list"))
          .containsPattern("rank 1 +to rank 0 +btl/tcp")
          .containsOnlyOnce("  stopped  ");
      job.ctl("start", "btl/sm");
      job.ctl("set", "coll_tuned_allreduce_algorithm", "ring");
      job.ctl("install", Jars.marked(folder, "pml/ob1", Marked.Wrapper.class));
      assertThat(job.out()).doesNotContain("new Wrapper runs onFragment");
      job.ctl("start", "pml/watch");
      job.awaitLines("new Wrapper runs onFragment", 2);
      job.ctl("update", Distribution.component("pml/ob1"));
      assertThat(job.ctl("list"))
          .containsPattern("rank 1 +to rank 0 +btl/sm")
          .containsPattern("pml/watch 2.0.0 +ranks 0-1 +selected as a wrapper");

      assertThat(job.await().assertClean().lines())
          .contains(ring + " counted", tcp + " counted", "collected 2");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void rollbackUndoesOneUpdateAfterAnotherAndUninstallRemoves(boolean threads) throws IOException {
    Launch launch = Launch.job(2, Straggler.class);
    try (Running job = (threads ? launch.options("--threads") : launch).start()) {
      job.awaitLines("ready", 2);
      job.jmca("ctl", "rollback", "pml/ob1").run().assertFailed("no earlier version of pml/ob1");
      for (String version : List.of("2.0.0", "3.0.0")) {
        Path jar =
            Jars.edited(folder, "pml/ob1", headers -> headers.putValue("Bundle-Version", version));
        job.ctl("update", jar);
        Files.delete(jar);
      }
      assertThat(job.ctl("rollback", "pml/ob1")).isEqualTo("rolled pml/ob1 back to 2.0.0\n");
      assertThat(job.ctl("rollback", "PML/ob1")).isEqualTo("rolled pml/ob1 back to 0.1.0\n");
      job.jmca("ctl", "rollback", "pml/ob1").run().assertFailed("no earlier version");
      job.jmca("ctl", "uninstall", "pml/ob1").run().assertFailed("is the last provider");
      assertThat(job.ctl("uninstall", "coll/tuned")).isEqualTo("uninstalled coll/tuned\n");
      job.jmca("ctl", "start", "coll/tuned")
          .run()
          .assertFailed("there is no coll component 'tuned'");
      assertThat(job.ctl("list"))
          .containsPattern("pml/ob1 +0.1.0 +open +ranks 0-1")
          .doesNotContainPattern("pml/ob1 +[23]|coll/tuned +\\S+ +(open|stopped)");
      job.await().assertClean();
    }
  }

  @Test
  void openWindowsAndFilesKeepTheirModulesAndNewOnesChooseAfresh() throws IOException {
    Path signal = folder.resolve("go");
    try (Running job = Launch.job(2, Holder.class, signal).start()) {
      job.awaitLines("holding the first", 2);
      job.ctl("update", Jars.marked(folder, "osc/pt2pt", Marked.Osc.class));
      job.ctl("update", Jars.marked(folder, "io/nio", Marked.Io.class));
      job.ctl("update", Distribution.component("osc/sm"));
      job.ctl("update", Distribution.component("btl/sm"));
      job.jmca("ctl", "stop", "io/nio").run().assertFailed("io/nio is the last provider");
      assertThat(job.ctl("list"))
          .containsPattern("osc/pt2pt +0\\S+ +draining +ranks 0-1")
          .containsPattern("osc/sm +0\\S+ +draining +ranks 0-1")
          .containsPattern("io/nio +0\\S+ +draining +ranks 0-1");
      assertThat(job.out()).doesNotContain("runs query");
      Files.createFile(signal);

      assertThat(job.await().assertClean().lines())
          .contains("collected 4", "new Osc runs put", "new Io runs query");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tcp", "thread"})
  void aRankThatWaitsInFinalizeTakesPart(String ptl) {
    Launch launch = Launch.job(3, Straggler.class);
    boolean threads = ptl.equals("thread");
    try (Running job = (threads ? launch.options("--threads") : launch).start()) {
      job.awaitLines("ready", 3);
      for (String component : List.of(threads ? "btl/thread" : "btl/sm", "pml/ob1", "coll/basic")) {
        job.ctl("update", Distribution.component(component));
      }
      job.jmca("ctl", "update", Distribution.component("ptl/" + ptl))
          .run()
          .assertFailed("rank 2: it is waiting for its launcher");
      job.await().assertClean();
    }
  }
}
