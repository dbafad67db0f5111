package org.jmca.itests.osc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How jobs with windows end when something is wrong. */
class WindowFaultsIT {
  @Test
  void finalizeNamesEachOpenEpochAndLetsWaitersThrough() {
    Outcome outcome = Launch.job(2, Program.class, "locked").mca("mca_base_guard", true).run();
    assertThat(outcome.assertStatus(0).lines()).containsExactly("sm: 7", "pt2pt: 7");
    assertThat(outcome.err())
        .contains(
            "rank 0 finalized with these epochs open",
            "the window 'sm': rank 1 still locked",
            "the window 'pt2pt': rank 1 still locked",
            "rank 1 finalized with these epochs open",
            "window 3 of MPI_COMM_WORLD: every rank still locked",
            "a post with no waitFor");
  }

  @Test
  void aWindowsErrorsAreFatalWhateverItsCommunicatorsAre() {
    Launch.job(2, Program.class, "range")
        .run()
        .assertStatus(MPI.ERR_RMA_RANGE)
        .assertFailed("bytes 8 to 11 of rank 1", "its part has 8 bytes", "Program.main");
  }

  @Test
  void withoutSharedMemoryThereIsOneWarningAndWindowsUseMessages(@TempDir Path folder) {
    Outcome outcome =
        Launch.job(2, Program.class, "component")
            .mca("osc_sm_backing_directory", folder.resolve("missing"))
            .run()
            .assertStatus(0);
    assertThat(outcome.lines()).containsExactly("pt2pt", "pt2pt");
    assertThat(outcome.err().lines())
        .singleElement()
        .asString()
        .contains("no shared memory in", "windows use osc/pt2pt");
  }

  public static final class Program {
    private Program() {}

    public static void main(String[] args) throws MPIException {
      MPI.Init(args);
      Intracomm world = MPI.COMM_WORLD;
      world.setErrhandler(MPI.ERRORS_RETURN);
      Win allocated = Win.allocate(8, 4, MPI.INFO_NULL, world);
      switch (args[0]) {
        case "locked" -> leaveLocked(world, allocated);
        case "range" -> {
          allocated.fence(0);
          allocated.put(new int[1], 1, MPI.INT, 1, 2, 1, MPI.INT);
        }
        default -> System.out.println(allocated.getInfo().get("osc"));
      }
      MPI.Finalize();
    }

    private static void leaveLocked(Intracomm world, Win allocated) throws MPIException {
      Win[] windows = {allocated, Win.create(new int[1], 4, MPI.INFO_NULL, world)};
      Win dynamic = new Win(MPI.INFO_NULL, world);
      int[] value = {world.getRank() == 0 ? 7 : 0};
      for (Win win : windows) {
        win.setName(win.getInfo().get("osc"));
        if (world.getRank() == 0) {
          win.lock(MPI.LOCK_EXCLUSIVE, 1, 0);
          win.put(value, 1, MPI.INT, 1, 0, 1, MPI.INT);
        }
      }
      world.barrier();
      if (world.getRank() == 1) {
        for (Win win : windows) {
          value[0] = 0;
          win.lock(MPI.LOCK_SHARED, 1, 0);
          win.get(value, 1, MPI.INT, 1, 0, 1, MPI.INT);
          win.unlock(1);
          System.out.println(win.getName() + ": " + value[0]);
        }
        dynamic.lockAll(0);
        dynamic.post(dynamic.getGroup(), 0);
      }
    }
  }
}
