package org.jmca.benchmarks.work;

import static mpi.MPI.DOUBLE;

import java.nio.file.Path;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** The timed loops. {@code worker.c} has the same ones. */
final class Measures {
  private static final int WINDOW = 64;
  private static final int SIDE = 1024;
  private static final int BACKLOG = 10_000;
  private static final int PLATE = 512;
  private static final int ROWS = PLATE / 2;

  private final Intracomm world;
  private final Bench bench;
  private final Path folder;
  private final int rank;
  private final int peer;
  private final double[][][] plates = new double[2][ROWS + 2][PLATE];

  Measures(Intracomm world, Bench bench, Path folder) throws MPIException {
    this.world = world;
    this.bench = bench;
    this.folder = folder;
    this.rank = world.getRank();
    this.peer = rank ^ 1;
  }

  /** Runs a measure on {@code n} doubles. Returns the share of a round that one operation is. */
  double run(String name, int n, long rounds) throws MPIException {
    return switch (name) {
      case "pingpong" -> pingPong(n, rounds);
      case "stream" -> stream(n, rounds);
      case "burst" -> burst(n, rounds);
      case "unexpected" -> unexpected(n, rounds);
      case "column" -> column(rounds);
      case "barrier" -> barrier(rounds);
      case "bcast" -> bcast(n, rounds);
      case "allreduce" -> allReduce(n, rounds);
      case "allgather" -> allGather(n, rounds);
      case "alltoall" -> allToAll(n, rounds);
      case "heat" -> heat(rounds, true);
      case "plate" -> heat(rounds, false);
      case "writeall" -> FileMeasures.writeAll(world, bench, folder, n, rounds);
      case "put", "get", "fetchandop" -> WindowMeasures.run(world, bench, name, n, rounds);
      default -> throw new IllegalArgumentException("there is no measure " + name);
    };
  }

  private double pingPong(int n, long rounds) throws MPIException {
    bench.begin(n);
    exchange(n, DOUBLE, rounds);
    bench.end();
    bench.expectFrom(peer, 0, 0, n);
    return 0.5;
  }

  private double column(long rounds) throws MPIException {
    Datatype column = Datatype.createVector(SIDE, 1, SIDE, DOUBLE);
    column.commit();
    bench.begin(SIDE * SIDE);
    exchange(1, column, rounds);
    bench.end();
    for (int row = 0; row < SIDE; row++) {
      bench.expectFrom(peer, row * SIDE, row * SIDE, 1);
    }
    column.free();
    return 0.5;
  }

  private void exchange(int n, Datatype type, long rounds) throws MPIException {
    Object out = bench.out();
    Object in = bench.in();
    for (long r = 0; r < rounds; r++) {
      if (rank == 0) {
        world.send(out, n, type, peer, 0);
      }
      world.recv(in, n, type, peer, 0);
      if (rank == 1) {
        world.send(out, n, type, peer, 0);
      }
    }
  }

  private double stream(int n, long rounds) throws MPIException {
    Request[] requests = new Request[WINDOW];
    bench.begin(n);
    Object out = bench.out();
    Object in = bench.in();
    for (long r = 0; r < rounds; r++) {
      for (int w = 0; w < WINDOW; w++) {
        requests[w] =
            rank == 0 ? world.iSend(out, n, DOUBLE, peer, 0) : world.iRecv(in, n, DOUBLE, peer, 0);
      }
      Request.waitAll(requests);
      acknowledge();
    }
    endOneWay(n);
    return 1.0 / WINDOW;
  }

  private double burst(int n, long rounds) throws MPIException {
    bench.begin(n);
    Object out = bench.out();
    Object in = bench.in();
    for (long r = 0; r < rounds; r++) {
      for (int w = 0; w < WINDOW; w++) {
        if (rank == 0) {
          world.send(out, n, DOUBLE, peer, 0);
        } else {
          world.recv(in, n, DOUBLE, peer, 0);
        }
      }
      acknowledge();
    }
    endOneWay(n);
    return 1.0 / WINDOW;
  }

  private double unexpected(int n, long rounds) throws MPIException {
    bench.begin(n);
    for (long r = 0; r < rounds; r++) {
      for (int t = 0; t < BACKLOG; t++) {
        if (rank == 0) {
          world.send(bench.out(), n, DOUBLE, peer, t + 2);
        } else {
          world.recv(bench.in(), n, DOUBLE, peer, BACKLOG + 1 - t);
        }
      }
      acknowledge();
    }
    endOneWay(n);
    return 1;
  }

  private void acknowledge() throws MPIException {
    if (rank == 0) {
      world.recv(bench.in(), 0, DOUBLE, peer, 1);
    } else {
      world.send(bench.out(), 0, DOUBLE, peer, 1);
    }
  }

  private void endOneWay(int n) throws MPIException {
    bench.end();
    if (rank == 1) {
      bench.expectFrom(peer, 0, 0, n);
    }
  }

  private double barrier(long rounds) throws MPIException {
    bench.begin(0);
    for (long r = 0; r < rounds; r++) {
      world.barrier();
    }
    bench.end();
    return 1;
  }

  /** The root alternates, so that it cannot run ahead. */
  private double bcast(int n, long rounds) throws MPIException {
    bench.begin(n);
    for (long r = 0; r < rounds; r++) {
      for (int root = 0; root < 2; root++) {
        world.bcast(rank == root ? bench.out() : bench.in(), n, DOUBLE, root);
      }
    }
    bench.end();
    bench.expectFrom(peer, 0, 0, n);
    return 0.5;
  }

  private double allReduce(int n, long rounds) throws MPIException {
    bench.begin(n);
    for (long r = 0; r < rounds; r++) {
      world.allReduce(bench.out(), bench.in(), n, DOUBLE, MPI.SUM);
    }
    bench.end();
    for (int i = 0; i < n; i++) {
      bench.expect(i, Bench.value(0, i) + Bench.value(1, i));
    }
    return 1;
  }

  private double allGather(int n, long rounds) throws MPIException {
    bench.begin(2 * n);
    for (long r = 0; r < rounds; r++) {
      world.allGather(bench.out(), n, DOUBLE, bench.in(), n, DOUBLE);
    }
    bench.end();
    bench.expectFrom(0, 0, 0, n);
    bench.expectFrom(1, n, 0, n);
    return 1;
  }

  private double allToAll(int n, long rounds) throws MPIException {
    bench.begin(2 * n);
    for (long r = 0; r < rounds; r++) {
      world.allToAll(bench.out(), n, DOUBLE, bench.in(), n, DOUBLE);
    }
    bench.end();
    bench.expectFrom(0, 0, rank * n, n);
    bench.expectFrom(1, n, rank * n, n);
    return 1;
  }

  /** Jacobi steps on half of a plate whose temperature is linear, and must therefore stay so. */
  private double heat(long rounds, boolean exchanges) throws MPIException {
    for (double[][] plate : plates) {
      for (int i = 0; i < ROWS + 2; i++) {
        for (int j = 0; j < PLATE; j++) {
          plate[i][j] = rank * ROWS + i + j;
        }
      }
    }
    int edge = rank == 0 ? ROWS : 1;
    int halo = rank == 0 ? ROWS + 1 : 0;
    bench.begin(1);
    for (long r = 0; r < rounds; r++) {
      double[][] now = plates[(int) r & 1];
      if (exchanges) {
        now[halo][1] = -1;
        world.sendRecv(now[edge], PLATE, DOUBLE, peer, 0, now[halo], PLATE, DOUBLE, peer, 0);
      }
      relax(now, plates[(int) ~r & 1]);
    }
    bench.end();
    Bench.check(1, plates[(int) rounds & 1][edge][1], rank * ROWS + edge + 1);
    return 1;
  }

  private static void relax(double[][] now, double[][] next) {
    for (int i = 1; i <= ROWS; i++) {
      for (int j = 1; j < PLATE - 1; j++) {
        next[i][j] = 0.25 * (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1]);
      }
    }
  }
}
