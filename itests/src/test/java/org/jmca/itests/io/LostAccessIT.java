package org.jmca.itests.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.io.FileIT.everyNth;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Session;
import mpi.Win;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Needs;
import org.jmca.runtime.Rank;
import org.jmca.runtime.threads.RankPlacement;
import org.jmca.runtime.threads.Ranks;
import org.jmca.runtime.threads.ThreadJob;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An access whose failure the program never hears of fails the job. */
class LostAccessIT {
  private static final String FULL_DISK = "/dev/full";

  @TempDir Path folder;

  @BeforeAll
  static void needLinux() {
    Needs.that(Files.exists(Path.of(FULL_DISK)), "Linux");
  }

  @Test
  void theJobFailsOnceEveryRankHasClosedItsFiles() {
    Launch.job(2, Careless.class, "freed", folder)
        .run()
        .assertStatus(MPI.ERR_NO_SPACE)
        .assertFailed("found in Finalize", FULL_DISK);
    assertThat(folder.resolve("sound0")).hasContent("x");
    assertThat(folder.resolve("sound1")).hasContent("x");
  }

  @Test
  void aRankWithNoLauncherFailsToo() {
    Launch.singleton(Careless.class, "unwaited", folder)
        .run()
        .assertStatus(MPI.ERR_NO_SPACE)
        .assertFailed("found in Finalize", FULL_DISK);
  }

  @ParameterizedTest
  @ValueSource(strings = {"freed", "unwaited", "aggregated", "put", "freed get", "unwaited get"})
  void threadRanksFailThoughTheyCatchWhatFinalizeThrows(String how) {
    assertThatThrownBy(() -> Ranks.run(2, Careless.class, how, folder.toString()))
        .hasMessageContaining("found in Finalize")
        .isInstanceOfSatisfying(
            Ranks.JobFailedException.class,
            failed ->
                assertThat(failed.status())
                    .isEqualTo(how.matches(".*(put|get)") ? MPI.ERR_RMA_RANGE : MPI.ERR_NO_SPACE));
  }

  @Test
  void theLastSessionsCloseThrowsAndFailsTheJob() throws IOException {
    ParamSources sources = ParamSources.ofProcess();
    AtomicInteger thrown = new AtomicInteger();
    try (Container container = ThreadJob.newContainer(sources)) {
      ThreadJob.Body body =
          thread -> {
            Rank rank = thread.startRank();
            try (Session _ = Session.over(rank, rank::close);
                Session earlier = Session.over(rank, () -> {})) {
              new File(earlier.self(), FULL_DISK, MPI.MODE_WRONLY).iWrite(new int[1], 1, MPI.INT);
            } catch (MPIException lost) {
              thrown.set(lost.getErrorClass());
            }
          };
      ThreadJob job = new ThreadJob(container, sources, RankPlacement.alike(1, Map.of()));
      assertThat(job.run(body, Duration.ofMinutes(2)).describe()).contains("found in Finalize");
    }
    assertThat(thrown).hasValue(MPI.ERR_NO_SPACE);
  }

  @Test
  void failuresThatTheProgramHasHeardOfAreItsOwnBusiness() {
    Ranks.run(2, Careless.class, "heard", folder.toString());
  }

  public static final class Careless {
    private static final int[] INTS = new int[1000];

    private Careless() {}

    public static void main(String[] args) throws MPIException {
      MPI.Init(args);
      Intracomm world = MPI.COMM_WORLD;
      int rank = world.getRank();
      int count = rank == world.getSize() - 1 ? INTS.length : 0;
      File full = new File(world, FULL_DISK, MPI.MODE_WRONLY);
      Win nothingAttached = new Win(MPI.INFO_NULL, world);
      nothingAttached.setErrhandler(MPI.ERRORS_RETURN);
      nothingAttached.lockAll(0);
      switch (args[0]) {
        case "freed" -> full.iWrite(INTS, count, MPI.INT).free();
        case "unwaited" -> full.iWriteShared(INTS, count, MPI.INT);
        case "aggregated" -> {
          full.setView(4L * rank, MPI.INT, everyNth(1, 2), "native");
          full.iWriteAll(INTS, INTS.length, MPI.INT);
        }
        case "put" -> nothingAttached.put(INTS, count, MPI.INT, 0, 64L, count, MPI.INT);
        case "freed get" -> get(nothingAttached, count).free();
        case "unwaited get" -> get(nothingAttached, count);
        default -> {
          assertThatThrownBy(() -> full.iWrite(INTS, 1, MPI.INT).waitFor());
          assertThatThrownBy(() -> full.writeAllBegin(INTS, count, MPI.INT));
          assertThatThrownBy(() -> get(nothingAttached, 1).waitFor());
        }
      }
      new File(MPI.COMM_SELF, args[1] + "/sound" + rank, MPI.MODE_CREATE | MPI.MODE_WRONLY)
          .iWrite(new byte[] {'x'}, 1, MPI.BYTE);
      try {
        MPI.Finalize();
      } catch (MPIException _) {
        // It must not save the job.
      }
    }

    private static Request get(Win window, int count) throws MPIException {
      return window.rGet(INTS, count, MPI.INT, 0, 64L, count, MPI.INT);
    }
  }
}
