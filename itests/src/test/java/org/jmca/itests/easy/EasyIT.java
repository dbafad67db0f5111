package org.jmca.itests.easy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.RankPool;
import mpi.Session;
import mpi.Status;
import org.jmca.itests.harness.Cases;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Manual;
import org.jmca.itests.harness.Needs;
import org.jmca.itests.harness.Running;
import org.jmca.junit.MpiTest;
import org.jmca.runtime.Rank;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Short forms, futures and the pool. */
class EasyIT {
  private static final Cases ALL =
      Cases.of(ShortFormCases.class, FutureCases.class, PoolCases.class);

  @TestFactory
  Stream<DynamicTest> amongProcesses() {
    return ALL.on(3);
  }

  @TestFactory
  Stream<DynamicTest> amongThreadsThatAreChecked() {
    return Cases.of(PoolCases.class).on(3, "--threads", "--check");
  }

  @TestFactory
  Stream<DynamicTest> aPoolOfOneRank() {
    return Cases.of(PoolCases.class).on(1);
  }

  @MpiTest(ranks = 3)
  void aPoolAndAFutureWorkInATest(Intracomm world) throws Exception {
    record Square(int value) implements Serializable {}
    RankPool.run(
        world,
        pool ->
            assertThat(pool.map(List.of(1, 2, 3), n -> new Square(n * n)))
                .containsExactly(new Square(1), new Square(4), new Square(9)));
    assertThat(world.iBcastObject(new Square(world.getRank()), 2).get()).isEqualTo(new Square(2));
  }

  @MpiTest(ranks = 2)
  void closingASessionFailsItsFuturesAndItsPool(Intracomm world, Rank rank) throws Exception {
    Session inner = Session.over(rank, () -> {});
    Intracomm own = inner.world().dup();
    own.setErrhandler(MPI.ERRORS_RETURN);
    CompletableFuture<Status> unmatched = own.isSend(new int[1], own.getRank(), 1).toFuture();
    if (world.getRank() == 0) {
      assertThatThrownBy(
              () ->
                  RankPool.run(
                      own,
                      pool -> {
                        pool.submit(() -> 1).get();
                        world.barrier();
                        pool.submit(() -> Thread.sleep(600_000)).get();
                      }))
          .hasMessageContaining("rank 1 has left the pool");
      inner.close();
    } else {
      FutureTask<?> worker =
          new FutureTask<>(
              () -> {
                RankPool.run(own, _ -> {});
                return null;
              });
      new Thread(worker).start();
      world.barrier();
      inner.close();
      assertThatThrownBy(worker::get).hasMessageContaining("session is closed");
    }
    assertThatThrownBy(unmatched::get).hasMessageContaining("session is closed");
  }

  @Test
  void theManualsProgramRuns(@TempDir Path folder) throws IOException {
    Manual.saveClasses("pool.md", folder);
    assertThat(
            Launch.jmca("run", "-n", 4, folder.resolve("Lengths.java")).run().assertClean().out())
        .isEqualTo(Manual.blocks("pool.md", "text").getFirst());
  }

  @Test
  void aMapShowsItsQueueAndSurvivesASwap() {
    try (Running job = Launch.job(3, Scenes.class, "map").start()) {
      job.awaitLines("mapping", 1);
      job.ctl("update", Distribution.component("pml/ob1"));
      assertThat(job.ctl("status"))
          .containsPattern(
              "Scenes.java:\\d+: a pool with \\d+ tasks queued, \\d+ at its 2 workers, and [1-9]\\d* done")
          .contains("a pool's worker, with");
      job.type("end");
      job.await().assertClean();
    }
  }

  @Test
  void aLongMapShowsItsProgressOnATerminal() {
    String command =
        "%s run -n 3 -cp %s %s map"
            .formatted(Distribution.bin("jmca"), Distribution.TEST_CLASSES, Scenes.class.getName());
    try (Running job =
        Launch.command(Needs.program("script"), "-qec", command, "/dev/null").start()) {
      job.awaitThat("the line", () -> job.out().contains(" left"));
      assertThat(job.await().assertClean().out())
          .containsPattern("\r[\\d,]+ of 1,500 tasks, [\\d,.]+ a second, 0:\\d\\d:\\d\\d left");
    }
  }

  @Test
  void aJobThatAFutureCanFreeGoesOnAndOneThatIsStuckIsReported() {
    try (Running freed = Launch.job(3, Scenes.class, "freed").start();
        Running stuck = Launch.job(2, Scenes.class, "stuck").limit(Duration.ofMinutes(1)).start();
        Running task =
            Launch.job(2, Scenes.class, "stuck task").limit(Duration.ofMinutes(1)).start()) {
      stuck.awaitThat("a warning", () -> stuck.err().contains("The job goes on"));
      assertThat(stuck.err())
          .contains("Scenes.java", "the future of a receive with tag 5", "a future is open");
      task.awaitThat("a warning", () -> task.err().contains("The job goes on"));
      assertThat(task.err()).contains("in allReduce at Scenes.java", "a pool is open");
      freed.await().assertClean();
    }
  }
}
