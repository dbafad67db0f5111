package org.jmca.api;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Tools;

/** The two-rank job that a JVM records in order to make the start-up cache. */
public final class Rehearsal {
  private static final int ROUNDS = 40;
  private static final int LONG = 10_000;
  private static final long LONG_WAIT_MILLIS = 800;

  private Rehearsal() {}

  public static void main(String[] args) throws MPIException, InterruptedException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    System.out.printf("rank %d of %s%n", world.getRank(), world.getSize() + MPI.getProcessorName());
    for (int round = 0; round < ROUNDS; round++) {
      exchange(world, round % 2 == 0 ? 1 : LONG);
    }
    world.dup().free();
    // Rank 0 is recorded. It uses the control channel, sleeps, and reports a long wait.
    if (world.getRank() == 0) {
      Tools.ofWorld().setEverywhere("coll_sm_calls_before_use", "0");
    } else {
      Thread.sleep(LONG_WAIT_MILLIS);
    }
    world.barrier();
    MPI.Finalize();
  }

  private static void exchange(Intracomm world, int count) throws MPIException {
    int peer = 1 - world.getRank();
    double[] out = new double[count];
    double[] in = new double[2 * count];
    Request sent = world.iSend(MPI.newIntBuffer(count), count, MPI.INT, peer, 0);
    world.recv(new int[count], count, MPI.INT, peer, 0);
    Request.waitAll(new Request[] {sent});
    world.sendRecv(out, count, MPI.DOUBLE, peer, 0, in, count, MPI.DOUBLE, peer, 0);
    world.bcast(out, count, MPI.DOUBLE, 0);
    world.reduce(out, in, count, MPI.DOUBLE, MPI.SUM, 0);
    world.allReduce(out, in, count, MPI.DOUBLE, MPI.SUM);
    world.gather(out, count, MPI.DOUBLE, in, count, MPI.DOUBLE, 0);
    world.scatter(in, count, MPI.DOUBLE, out, count, MPI.DOUBLE, 0);
  }
}
