package org.jmca.itests.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.fault.Survival.awaitFailures;
import static org.jmca.itests.harness.Cases.fails;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.RankPool;

/** Pools that lose ranks. They run on the world, which has the dead of the scenes before. */
public final class PoolScenes {
  private static final int INPUTS = 20_000;

  private PoolScenes() {}

  public static void main(String[] args) throws Throwable {
    Survival.play(PoolScenes.class, args);
  }

  static void aWorkerDiesInAMap(Intracomm living) throws Exception {
    int victim = lastOf(living);
    RankPool.run(
        MPI.COMM_WORLD,
        2,
        pool -> {
          // Batches are long by then, and the slow task has this one cut short first.
          Stream<Integer> results =
              pool.stream(
                  Stream.iterate(0, i -> i + 1).limit(INPUTS),
                  input -> {
                    if (input > INPUTS / 10 && MPI.COMM_WORLD.getRank() == victim) {
                      Thread.sleep(100);
                      Survival.die();
                    }
                    LockSupport.parkNanos(20_000);
                    return 2 * input;
                  });
          assertThat(results.sorted().toList())
              .isEqualTo(IntStream.range(0, INPUTS).map(i -> 2 * i).boxed().toList());
        });
    awaitFailures(living, 1);
  }

  static void aTaskKillsItsWorkers(Intracomm living) throws Exception {
    int workers = living.getSize() - 1;
    RankPool.run(
        MPI.COMM_WORLD,
        pool -> {
          assertThat(pool.parallelism()).isEqualTo(workers);
          CompletableFuture<Void> killer = pool.submit((RankPool.Action) Survival::die);
          List<CompletableFuture<Integer>> others =
              IntStream.range(0, 200).mapToObj(i -> pool.submit(() -> i + 1)).toList();

          assertThatThrownBy(killer::join)
              .hasMessageContaining("2 workers have died while they had this task");
          assertThat(others.stream().mapToInt(CompletableFuture::join).sum())
              .isEqualTo(200 * 201 / 2);
          assertThat(pool.map(List.of(1, 2), i -> -i)).containsExactly(-1, -2);
        });
    awaitFailures(living, 2);
  }

  static void allWorkersDie(Intracomm living) throws Exception {
    try (Intracomm pair = living.split(living.getRank() / 2, 0)) {
      int _ = living.agree(0);
      if (living.getRank() < 2) {
        RankPool.run(
            pair,
            pool -> {
              assertThatThrownBy(pool.submit((RankPool.Action) Survival::die)::join)
                  .hasMessageContaining("all workers of the pool have died");
              assertThatThrownBy(() -> pool.map(List.of(1), i -> i))
                  .hasMessageContaining("all workers");
            });
      }
    }
    awaitFailures(living, 1);
  }

  static void rankZeroDies(Intracomm living) {
    fails(MPI.ERR_PROC_FAILED, "rank 0", () -> RankPool.run(living, _ -> Survival.die()));
    fails(MPI.ERR_PROC_FAILED, "has no pool", () -> RankPool.run(living, _ -> {}));
  }

  private static int lastOf(Intracomm living) throws MPIException {
    return Group.translateRanks(
        living.getGroup(), new int[] {living.getSize() - 1}, MPI.COMM_WORLD.getGroup())[0];
  }
}
