package org.jmca.itests.net;

import java.io.IOException;
import java.util.Arrays;
import java.util.SplittableRandom;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/**
 * Every rank sends checked messages of many lengths to every other, all at once. With the argument
 * "endless" it goes on until rank 0 has input, and rank 0 says "round" after each round.
 */
public final class Exchanges {
  private static final int[] LENGTHS = {0, 1, 1000, 8200, 9000, 300_000};

  private Exchanges() {}

  public static void main(String[] args) throws MPIException, IOException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    boolean endless = args.length > 0;
    boolean[] more = {true};
    for (int round = 0; more[0]; round++) {
      round(world, round);
      if (world.getRank() == 0) {
        System.out.println("round " + round);
        more[0] = endless && System.in.available() == 0;
      }
      world.bcast(more, 1, MPI.BOOLEAN, 0);
    }
    MPI.Finalize();
  }

  static void round(Intracomm world, int round) throws MPIException {
    int self = world.getRank();
    int size = world.getSize();
    for (int length : LENGTHS) {
      Request[] requests = new Request[2 * size];
      long[][] received = new long[size][length];
      for (int peer = 0; peer < size; peer++) {
        long[] sent = message(self, peer, round, length);
        requests[peer] = world.iSend(sent, length, MPI.LONG, peer, 0);
        requests[size + peer] = world.iRecv(received[peer], length, MPI.LONG, peer, 0);
      }
      Request.waitAll(requests);
      for (int peer = 0; peer < size; peer++) {
        if (!Arrays.equals(received[peer], message(peer, self, round, length))) {
          throw new AssertionError(length + " longs from rank " + peer + " have changed");
        }
      }
    }
  }

  private static long[] message(int from, int to, int round, int length) {
    return new SplittableRandom(round * 10_000L + from * 100L + to).longs(length).toArray();
  }
}
