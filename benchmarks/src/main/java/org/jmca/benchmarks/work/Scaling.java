package org.jmca.benchmarks.work;

import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** How a ping-pong's time grows with what else a rank holds, and with the message. */
public final class Scaling {
  private static final int LARGEST = 100_000;
  private static final double SECONDS = 0.6;

  private Scaling() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    boolean prints = world.getRank() == 0;
    if (prints) {
      System.out.println(
          "\n| One way, µs, with N = | receives posted | communicators in turn | doubles |");
      System.out.println("|---|---|---|---|");
    }
    // The first pass only warms the JVM.
    for (int pass = 0; pass < 2; pass++) {
      for (int n = 1; n <= LARGEST; n *= pass == 0 ? 300 : 10) {
        double posted = withPosted(world, n);
        double comms = withCommunicators(world, n);
        double size = best(new Intracomm[] {world}, n);
        if (prints && pass == 1) {
          System.out.printf(Locale.ROOT, "| %,d | %.3f | %.3f | %.3f |%n", n, posted, comms, size);
        }
      }
    }
    MPI.Finalize();
  }

  private static double withPosted(Intracomm world, int n) throws MPIException {
    Request[] idle = new Request[n];
    for (int i = 0; i < n; i++) {
      idle[i] = world.iRecv(new int[0], 0, MPI.INT, world.getRank() ^ 1, i + 1);
    }
    double time = best(new Intracomm[] {world}, 1);
    for (Request request : idle) {
      request.cancel();
    }
    Request.waitAll(idle);
    return time;
  }

  private static double withCommunicators(Intracomm world, int n) throws MPIException {
    Intracomm[] comms = new Intracomm[n];
    for (int i = 0; i < n; i++) {
      comms[i] = world.dup();
    }
    double time = best(comms, 1);
    for (Intracomm comm : comms) {
      comm.free();
    }
    return time;
  }

  /** The quickest batch, since the state of the cores changes meanwhile. */
  private static double best(Intracomm[] comms, int count) throws MPIException {
    int rank = comms[0].getRank();
    int trips = Math.max(10, 2000 / count);
    double[] data = new double[count];
    double best = Double.MAX_VALUE;
    double end = MPI.wtime() + SECONDS;
    boolean[] again = {true};
    for (int turn = 0; again[0]; ) {
      double start = MPI.wtime();
      for (int trip = 0; trip < trips; trip++, turn = (turn + 1) % comms.length) {
        if (rank == 0) {
          comms[turn].send(data, count, MPI.DOUBLE, 1, 0);
        }
        comms[turn].recv(data, count, MPI.DOUBLE, rank ^ 1, 0);
        if (rank == 1) {
          comms[turn].send(data, count, MPI.DOUBLE, 0, 0);
        }
      }
      best = Math.min(best, (MPI.wtime() - start) / trips / 2);
      again[0] = start < end;
      comms[0].bcast(again, 1, MPI.BOOLEAN, 0);
    }
    return best * 1e6;
  }
}
