package org.jmca.benchmarks.work;

import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;

import java.util.Arrays;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Short jobs of two ranks, with no warm-up. {@code cold.c} has the same ones. */
public final class Cold {
  private static final int STEPS = 20_000;
  private static final int HALO = 64;
  private static final int LONGEST = 1 << 18;
  private static final int SHORT = 2048;
  private static final int SHORT_ROUNDS = 1000;
  private static final int LONG_ROUNDS = 50;

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final int peer = 1 - rank;

  private Cold() throws MPIException {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    switch (args[0]) {
      case "short" -> new Cold().shortJob();
      case "sizes" -> new Cold().sizes();
      default -> MPI.COMM_WORLD.barrier();
    }
    MPI.Finalize();
  }

  /** Prints the seconds of one round trip, and of one step of a solver. */
  private void shortJob() throws MPIException {
    double[] edge = new double[HALO];
    double[] halo = new double[HALO];
    double[] residual = {rank + 1};
    double[] total = new double[1];
    Request[] pending = new Request[2];
    world.barrier();
    double began = MPI.wtime();
    for (int step = 0; step < STEPS; step++) {
      roundTrip(edge, halo, 1, DOUBLE);
    }
    double between = MPI.wtime();
    for (int step = 0; step < STEPS; step++) {
      edge[0] = step;
      pending[0] = world.iRecv(halo, HALO, DOUBLE, peer, 1);
      pending[1] = world.iSend(edge, HALO, DOUBLE, peer, 1);
      Request.waitAll(pending);
      world.allReduce(residual, total, 1, DOUBLE, MPI.SUM);
      require(halo[0] == step && total[0] == 3);
    }
    double ended = MPI.wtime();
    if (rank == 0) {
      System.out.println((between - began) / STEPS + " " + (ended - between) / STEPS);
    }
  }

  /** From 4 B to 1 MiB, in steps of four. */
  private void sizes() throws MPIException {
    int[] out = new int[2 * LONGEST];
    int[] in = new int[2 * LONGEST];
    Arrays.fill(out, rank + 1);
    for (int count = 1; count <= LONGEST; count *= 4) {
      for (int round = 0; round < (count <= SHORT ? SHORT_ROUNDS : LONG_ROUNDS); round++) {
        roundTrip(out, in, count, INT);
        require(in[count - 1] == peer + 1);
        world.bcast(in, count, INT, round % 2);
        world.allReduce(out, in, count, INT, MPI.SUM);
        require(in[count - 1] == 3);
        world.gather(out, count, INT, in, count, INT, 0);
        world.allToAll(out, count, INT, in, count, INT);
        require(in[0] == 1 && in[2 * count - 1] == 2);
      }
    }
  }

  private void roundTrip(Object out, Object in, int count, Datatype type) throws MPIException {
    if (rank == 1) {
      world.recv(in, count, type, peer, 0);
    }
    world.send(out, count, type, peer, 0);
    if (rank == 0) {
      world.recv(in, count, type, peer, 0);
    }
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new IllegalStateException("the wrong data arrived");
    }
  }
}
