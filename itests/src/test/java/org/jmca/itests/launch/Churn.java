package org.jmca.itests.launch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Passes checked messages round a ring until a file exists, and says how far it has come. With a
 * second argument it stays after Finalize.
 */
public final class Churn {
  public static final String RUNNING = "running";
  public static final String FINALIZING = "finalizing";
  static final String FINALIZED = "finalized";

  private Churn() {}

  public static void main(String[] args) throws MPIException {
    String launched = System.getenv("OMPI_COMM_WORLD_RANK");
    System.out.println(Ending.READY + launched + " " + ProcessHandle.current().pid());
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int[] stop = {0};
    for (int round = 0; stop[0] == 0; round++) {
      pass(world, round);
      stop[0] = Files.exists(Path.of(args[0])) ? 1 : 0;
      world.allReduce(stop, 1, MPI.INT, MPI.MAX);
      if (round == 0) {
        System.out.println(RUNNING);
      }
    }
    System.out.println(FINALIZING);
    MPI.Finalize();
    System.out.println(FINALIZED);
    while (args.length > 1) {
      LockSupport.park();
    }
  }

  private static void pass(Comm world, int round) throws MPIException {
    int size = world.getSize();
    int[] values = new int[round % 4 == 0 ? 100_000 : 1];
    Arrays.fill(values, round + world.getRank());
    int from = (world.getRank() + size - 1) % size;
    world.sendRecvReplace(values, values.length, MPI.INT, (world.getRank() + 1) % size, 0, from, 0);
    if (!Arrays.stream(values).allMatch(value -> value == round + from)) {
      throw new AssertionError("wrong data in round " + round);
    }
  }
}
