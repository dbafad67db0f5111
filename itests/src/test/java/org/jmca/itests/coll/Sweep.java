package org.jmca.itests.coll;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Checks the main collectives with sizes round every power of two from 8 bytes to 1 MiB. */
public final class Sweep {
  private Sweep() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    for (int power = 1; power <= 1 << 17; power *= 2) {
      // Eight less, because an eager limit includes the header.
      for (int count : new int[] {Math.max(0, power - 8), power, power + 1}) {
        check(MPI.COMM_WORLD, count);
      }
    }
    if (MPI.COMM_WORLD.getRank() == 0) {
      System.out.println("right");
    }
    MPI.Finalize();
  }

  private static void check(Intracomm world, int count) throws MPIException {
    int rank = world.getRank();
    int size = world.getSize();
    double[] own = filled(count, i -> i + rank);
    double[] all = filled(count * size, i -> i + rank);
    double[] result = new double[count];
    double[] results = new double[count * size];
    double ranks = size * (size - 1) / 2.0;
    world.allReduce(own, result, count, MPI.DOUBLE, MPI.SUM);
    expect("allReduce", result, i -> (double) i * size + ranks);
    world.scan(own, result, count, MPI.DOUBLE, MPI.MAX);
    expect("scan", result, i -> i + rank);
    world.reduceScatterBlock(all, result, count, MPI.DOUBLE, MPI.SUM);
    expect("reduceScatterBlock", result, i -> (double) (rank * count + i) * size + ranks);
    world.reduce(own, result, count, MPI.DOUBLE, MPI.MIN, 1);
    world.bcast(result, count, MPI.DOUBLE, 1);
    expect("reduce and bcast", result, i -> i);
    world.allGather(own, count, MPI.DOUBLE, results, count, MPI.DOUBLE);
    expect("allGather", results, i -> i % count + Math.floorDiv(i, count));
    world.allToAll(all, count, MPI.DOUBLE, results, count, MPI.DOUBLE);
    expect("allToAll", results, i -> rank * count + i % count + Math.floorDiv(i, count));
  }

  private static double[] filled(int length, IntToDoubleFunction value) {
    double[] array = new double[length];
    Arrays.setAll(array, value);
    return array;
  }

  private static void expect(String call, double[] actual, IntToDoubleFunction value) {
    int wrong = Arrays.mismatch(actual, filled(actual.length, value));
    if (wrong >= 0) {
      throw new AssertionError(call + " is wrong at " + wrong + " of " + actual.length);
    }
  }
}
