package org.jmca.itests.easy;

import java.util.List;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.RankPool;

/** Whole programs that are watched from outside. The argument names one. */
public final class Scenes {
  private Scenes() {}

  public static void main(String[] args) throws Exception {
    MPI.InitThread(args, MPI.THREAD_FUNNELED);
    Intracomm world = MPI.COMM_WORLD;
    switch (args[0]) {
      case "map" -> mapUntilInput(world);
      case "freed" -> freedByAFuture(world);
      case "stuck" -> world.iRecvObject(1 - world.getRank(), 5).join();
      case "stuck task" ->
          RankPool.run(
              world, pool -> pool.map(List.of(1), n -> MPI.COMM_WORLD.allReduce((int) n, MPI.SUM)));
      default -> throw new IllegalArgumentException(args[0]);
    }
    MPI.Finalize();
  }

  private static void mapUntilInput(Intracomm world) throws Exception {
    RankPool.run(
        world,
        pool -> {
          pool.showProgress(true);
          List<Integer> inputs = IntStream.range(0, 1500).boxed().toList();
          System.out.println("mapping");
          do {
            if (!pool.map(
                    inputs,
                    n -> {
                      Thread.sleep(2);
                      return n;
                    })
                .equals(inputs)) {
              throw new AssertionError("wrong results");
            }
          } while (System.getenv("JMCA_TERMINAL") == null && System.in.available() == 0);
        });
  }

  /**
   * Ranks 0 and 1 wait for each other, for longer than the deadlock finder takes, until rank 2 sets
   * off a callback.
   */
  private static void freedByAFuture(Intracomm world) throws Exception {
    int[] word = new int[1];
    if (world.getRank() == 2) {
      Thread.sleep(5000);
      world.send(word, 1, 1);
      return;
    }
    if (world.getRank() == 1) {
      var _ =
          world
              .iRecv(new int[1], 2, 1)
              .toFuture()
              .thenRun(
                  () -> {
                    try {
                      world.send(new int[1], 0, 0);
                    } catch (MPIException e) {
                      throw new AssertionError(e);
                    }
                  });
    }
    world.recv(word, 1 - world.getRank(), 0);
    if (world.getRank() == 0) {
      world.send(word, 1, 0);
    }
  }
}
