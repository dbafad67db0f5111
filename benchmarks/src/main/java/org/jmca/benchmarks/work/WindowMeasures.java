package org.jmca.benchmarks.work;

import static mpi.MPI.DOUBLE;

import java.nio.DoubleBuffer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/**
 * Rank 0 accesses an allocated window of rank 1, and flushes each time. {@code windows.h} has the
 * same loops.
 */
final class WindowMeasures {
  private WindowMeasures() {}

  static double run(Intracomm world, Bench bench, String name, int n, long rounds)
      throws MPIException {
    try (Win win = Win.allocate((long) n * Double.BYTES, Double.BYTES, MPI.INFO_NULL, world)) {
      DoubleBuffer own = win.getBuffer().asDoubleBuffer();
      for (int i = 0; i < n; i++) {
        own.put(i, Bench.value(1, i));
      }
      win.lockAll(0);
      bench.begin(n);
      boolean origin = world.getRank() == 0;
      if (origin) {
        switch (name) {
          case "put" -> put(win, bench.out(), n, rounds);
          case "get" -> get(win, bench.in(), n, rounds);
          default -> fetchAndOp(win, bench.out(), bench.in(), rounds);
        }
      }
      bench.end();
      win.sync();
      if (origin && name.equals("get")) {
        bench.expectFrom(1, 0, 0, n);
      } else if (origin && name.equals("fetchandop")) {
        bench.expect(0, Bench.value(1, 0) + (rounds - 1) * Bench.value(0, 0));
      } else if (!origin && name.equals("put")) {
        for (int i = 0; i < n; i++) {
          Bench.check(i, own.get(i), Bench.value(0, i));
        }
      }
      win.unlockAll();
    }
    return 1;
  }

  private static void put(Win win, Object out, int n, long rounds) throws MPIException {
    for (long r = 0; r < rounds; r++) {
      win.put(out, n, DOUBLE, 1, 0, n, DOUBLE);
      win.flush(1);
    }
  }

  private static void get(Win win, Object in, int n, long rounds) throws MPIException {
    for (long r = 0; r < rounds; r++) {
      win.get(in, n, DOUBLE, 1, 0, n, DOUBLE);
      win.flush(1);
    }
  }

  private static void fetchAndOp(Win win, Object out, Object in, long rounds) throws MPIException {
    for (long r = 0; r < rounds; r++) {
      win.fetchAndOp(out, in, DOUBLE, 1, 0, MPI.SUM);
      win.flush(1);
    }
  }
}
