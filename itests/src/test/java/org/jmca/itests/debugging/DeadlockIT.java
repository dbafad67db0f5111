package org.jmca.itests.debugging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.jmca.itests.harness.Running;
import org.jmca.itests.launch.ClusterLauncher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that cannot move, and jobs that only seem so. They mostly sleep, so several run at once. */
class DeadlockIT {
  private static final String FOUND = "found a deadlock";
  private static final String WARNED = "this may be a deadlock";

  @TempDir Path folder;

  @Test
  void aPeerInFinalizeIsFoundUnderEveryLauncherWithTheMessageThatNearlyFits() {
    String[] report = {
      FOUND,
      "rank 0 waits in Finalize at Deadlocks.java:",
      "rank 1 waits for rank 0 in recv at "
          + line("tag")
          + ": a receive with tag 42 on MPI_COMM_WORLD",
      "rank 1 has a message of 4 bytes from rank 0 with tag 41 on MPI_COMM_WORLD: only the tag"
    };
    try (Running ours = Launch.job(2, Deadlocks.class, "tag").mca("btl", "tcp").start();
        Running hydra =
            ClusterLauncher.HYDRA.job(2, Deadlocks.class, "tag").clearedByNextJob().start();
        Running openMpi =
            ClusterLauncher.OPEN_MPI.job(2, Deadlocks.class, "tag").clearedByNextJob().start();
        Running alone = Launch.singleton(Deadlocks.class, "ring").start()) {
      ours.await().assertStatus(1).assertFailed(report);
      hydra.await().assertFailed(report);
      openMpi.await().assertFailed(report);
      alone.await().assertFailed(FOUND, "rank 0 waits for rank 0 in recv at " + line("ring"));
    }
  }

  @Test
  void everyKindOfWaitIsNamed() throws IOException {
    try (Running shared = threads(12, "pairs").start();
        Running byMessages = threads(12, "pairs").mca("osc", "pt2pt").mca("btl", "tcp").start();
        Running mpj = mpjProgram().start()) {
      for (Running job : new Running[] {shared, byMessages}) {
        job.await()
            .assertFailed(
                "ranks 0-1 wait in send at",
                "a send of 4194304 bytes with tag 5 on pair 0",
                "rank 2 waits for rank 3 in waitAll at",
                "a receive with tag 1 on pair 1 and a receive with tag 2 on pair 1",
                "rank 3 waits for rank 2 in waitAny at",
                "bcast with root 1 on pair 2",
                "bcast with root 0 on pair 2",
                "rank 6 waits for rank 7 in fence at",
                "rank 7 waits for rank 6 in waitFor at",
                "rank 8 waits for rank 9 in detachBuffer at",
                "rank 9 waits for rank 8 in sSend at",
                "Win.lock on the window 'w5'",
                "rank 10 for rank 11, rank 11 for rank 10");
      }
      mpj.await().assertFailed(FOUND, "ranks 0-1 wait in Recv at Stuck.java:5", "with tag 3");
    }
  }

  @Test
  void ranksAreGroupedAndThoseThatCannotHelpAreLeftOut() {
    try (Running ring = threads(32, "ring").start();
        Running barrier = Launch.job(4, Deadlocks.class, "barrier").start();
        Running subset = threads(4, "subset").start();
        Running pool = Launch.job(2, Deadlocks.class, "pool").start();
        Running threadsPool = threads(2, "pool").start()) {
      for (Running job : new Running[] {pool, threadsPool}) {
        job.await()
            .assertStatus(1)
            .assertFailed("rank 1 ", "returned from main without calling Finalize", "\"idler\"");
      }
      Outcome outcome = ring.await().assertFailed("ranks 0-31 wait in recv at " + line("ring"));
      assertThat(outcome.err().lines()).hasSize(3);
      barrier.await().assertFailed("ranks 0-1,3 wait for rank 2 in barrier at " + line("barrier"));
      subset
          .await()
          .assertFailed("ranks 1-2 wait in recv at " + line("subset"), "Nothing that ranks 0,3");
    }
  }

  @Test
  void slowJobsAreLeftAloneAndSoIsAnyWithDetectionOff() {
    try (Running shared = slow(21, "trios").start();
        Running byMessages = slow(21, "trios").mca("osc", "pt2pt").mca("btl", "tcp").start();
        Running off =
            threads(2, "ring").mca("mpi_detect_deadlocks", "0").options("--timeout", 10).start()) {
      shared.await().assertClean();
      byMessages.await().assertClean();
      assertThat(off.await().assertStatus(110).err()).doesNotContain("deadlock:");
    }
  }

  @Test
  void otherThreadsAndOpenPortsMakeItAWarning() throws IOException {
    Path one = Files.createDirectory(folder.resolve("one"));
    Path two = Files.createDirectory(folder.resolve("two"));
    try (Running timer = Cases.job(2, SlowJobs.class, "timer").in(one).start();
        Running virtual = slow(2, "virtual").in(two).start();
        Running common = slow(2, "common").start();
        Running heir = Cases.job(1, SlowJobs.class, "heir").start();
        Running multiple = slow(2, "multiple").start();
        Running port = slow(2, "port").start()) {
      awaitWarning(timer, "the thread \"Thread-");
      awaitWarning(virtual, "may call MPI");
      awaitWarning(multiple, "THREAD_MULTIPLE");
      awaitWarning(port, "a port is open");
      Files.createFile(one.resolve("go"));
      Files.createFile(two.resolve("go"));
      assertThat(timer.await().assertStatus(0).err()).containsOnlyOnce(WARNED);
      virtual.await().assertStatus(0);
      common.await().assertStatus(0);
      assertThat(heir.await().assertStatus(0).err()).containsOnlyOnce("may yet call MPI");
      assertThat(multiple.process().isAlive()).isTrue();
      assertThat(port.process().isAlive()).isTrue();
    }
  }

  private static void awaitWarning(Running job, String reason) {
    job.awaitThat("a warning", () -> job.err().contains("The job goes on"));
    assertThat(job.err()).contains(WARNED, reason, "ranks 0-1 wait in recv").doesNotContain(FOUND);
  }

  private Launch mpjProgram() throws IOException {
    String source =
        """
        import mpi.MPI;
        public class Stuck {
          public static void main(String[] args) throws Exception {
            MPI.Init(args);
            MPI.COMM_WORLD.Recv(new int[1], 0, 1, MPI.INT, 1 - MPI.COMM_WORLD.Rank(), 3);
            MPI.Finalize();
          }
        }
        """;
    Path file = Files.writeString(folder.resolve("Stuck.java"), source);
    return Launch.jmca("run", "--api", "mpj", "-n", 2, file);
  }

  private static Launch threads(int ranks, String scene) {
    return Launch.job(ranks, Deadlocks.class, scene).options("--threads");
  }

  private static Launch slow(int ranks, String scene) {
    return Cases.job(ranks, SlowJobs.class, scene).options("--threads");
  }

  private static String line(String comment) {
    return Sources.line(Deadlocks.class, comment);
  }
}
