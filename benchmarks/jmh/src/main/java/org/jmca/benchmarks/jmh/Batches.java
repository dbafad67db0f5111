package org.jmca.benchmarks.jmh;

import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.DOUBLE;

import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** Runs one call many times on both ranks. Rank 0 first tells its partner which. */
final class Batches {
  static final int CALLS = 4096;

  enum Call {
    ROUND_TRIP,
    ROUND_TRIP_FROM_ANY,
    STREAM,
    BARRIER,
    ALL_REDUCE
  }

  private static final int WINDOW = 64;
  private static final int DISMISSED = -1;

  private final Object out;
  private final Object in;
  private final boolean direct;
  private final int rank = COMM_WORLD.getRank();
  private final Request[] window = new Request[WINDOW];

  Batches(boolean direct) throws MPIException {
    this.direct = direct;
    out = direct ? MPI.newDoubleBuffer(1) : new double[1];
    in = direct ? MPI.newDoubleBuffer(1) : new double[1];
  }

  static void serve() throws MPIException {
    Batches[] kinds = {new Batches(false), new Batches(true)};
    for (int[] order = tell(0, 0); order[0] != DISMISSED; order = tell(0, 0)) {
      kinds[order[1]].run(Call.values()[order[0]]);
    }
  }

  static void dismissPartner() throws MPIException {
    tell(DISMISSED, 0);
  }

  void lead(Call call) throws MPIException {
    tell(call.ordinal(), direct ? 1 : 0);
    run(call);
  }

  private static int[] tell(int call, int kind) throws MPIException {
    int[] order = {call, kind};
    COMM_WORLD.bcast(order, order.length, MPI.INT, 0);
    return order;
  }

  private void run(Call call) throws MPIException {
    for (int made = 0; made < CALLS; made++) {
      switch (call) {
        case ROUND_TRIP -> roundTrip(1 - rank);
        case ROUND_TRIP_FROM_ANY -> roundTrip(MPI.ANY_SOURCE);
        case STREAM -> stream(made % WINDOW);
        case BARRIER -> COMM_WORLD.barrier();
        case ALL_REDUCE -> COMM_WORLD.allReduce(out, in, 1, DOUBLE, MPI.SUM);
      }
    }
  }

  private void roundTrip(int source) throws MPIException {
    if (rank == 1) {
      COMM_WORLD.recv(in, 1, DOUBLE, source, 0);
    }
    COMM_WORLD.send(out, 1, DOUBLE, 1 - rank, 0);
    if (rank == 0) {
      COMM_WORLD.recv(in, 1, DOUBLE, source, 0);
    }
  }

  private void stream(int place) throws MPIException {
    window[place] =
        rank == 0 ? COMM_WORLD.iSend(out, 1, DOUBLE, 1, 0) : COMM_WORLD.iRecv(in, 1, DOUBLE, 0, 0);
    if (place == WINDOW - 1) {
      Request.waitAll(window);
      COMM_WORLD.barrier();
    }
  }
}
