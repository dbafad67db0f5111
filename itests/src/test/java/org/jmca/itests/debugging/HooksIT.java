package org.jmca.itests.debugging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import mpi.MPI;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Running;
import org.jmca.itests.harness.TestBundles;
import org.jmca.itests.mca.rivals.Plugins;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hooks come and go like any other component. */
class HooksIT {
  @TempDir Path folder;

  /** Rank 1 waits for rank 0, which waits for its input or, with an argument, for rank 1. */
  static final class Waiter {
    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      int rank = MPI.COMM_WORLD.getRank();
      System.out.println("ready");
      if (args.length > 0) {
        MPI.COMM_WORLD.recv(new int[1], 1, MPI.INT, 1 - rank, 0);
      } else if (rank == 0) {
        System.in.readAllBytes();
      }
      MPI.COMM_WORLD.barrier();
      MPI.Finalize();
    }
  }

  @Test
  void aHookThatWasLeftOutFindsTheDeadlockOnceItIsStarted() {
    try (Running job =
        Launch.job(2, Waiter.class, "stuck").options("--mca", "hook", "^deadlock").start()) {
      job.awaitLines("ready", 2);
      job.awaitThat(
          "waits that the hook would have ended",
          () ->
              job.jmca("ctl", "status").run().out().matches("(?s).* ([4-9]|\\d\\d)(\\.\\d)? s.*"));
      assertThat(job.ctl("list")).containsPattern("hook/deadlock +\\S+ +(excluded|skipped)");
      assertThat(job.ctl("start", "hook/deadlock")).startsWith("started");
      job.await().assertFailed("deadlock", "recv");
    }
  }

  @Test
  void eachIsStoppedUpdatedAndStartedAndAnotherIsInstalled() throws IOException {
    try (Running job = Launch.job(2, Waiter.class).start()) {
      job.awaitLines("ready", 2);
      for (String name : List.of("deadlock", "report", "status")) {
        assertThat(job.ctl("update", Distribution.component("hook/" + name))).startsWith("updated");
        assertThat(job.ctl("stop", "hook/" + name)).startsWith("stopped");
      }
      job.jmca("ctl", "status").run().assertFailed("hook/status");
      job.ctl("start", "hook/status");
      assertThat(job.ctl("status")).contains("barrier");

      job.ctl("install", TestBundles.component(folder, Plugins.Teller.class, "1.0.0"));
      job.awaitLines("teller starts", 2);
      assertThat(job.ctl("status")).contains("told by [0, 1]");
      assertThat(job.await().assertStatus(0).err().lines())
          .singleElement()
          .asString()
          .contains("warning", "a fault of the teller");
    }
  }

  @Test
  void aJobThatNeedsNoHookLoadsNone() {
    assertThat(
            Launch.job(1, Waiter.class)
                .options("-J-Xlog:class+load")
                .env("JMCA_STARTUP_CACHE", "off")
                .run()
                .assertClean()
                .out())
        .contains("org.jmca.pml.ob1.")
        .doesNotContain("org.jmca.hook.", "org.jmca.plm.");
  }

  @Test
  void aHookThatIsNotOnDemandStartsInInit() throws IOException {
    TestBundles.component(folder, Plugins.Teller.class, "1.0.0");
    assertThat(
            Launch.job(1, Waiter.class)
                .mca(
                    "mca_base_component_path",
                    Distribution.HOME.resolve("components") + File.pathSeparator + folder)
                .run()
                .assertStatus(0)
                .lines())
        .containsExactly("teller starts on 0", "ready");
  }
}
