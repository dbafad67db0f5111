package example;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Adds up the numbers from 1 to a limit that rank 0 announces. Each rank takes a share. */
public final class Sum {
  private Sum() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    long sum = upTo(1000, world);
    if (world.getRank() == 0) {
      System.out.println("The sum is " + sum + " on " + world.getSize());
    }
    MPI.Finalize();
  }

  static long upTo(int limitOfFirstRank, Intracomm comm) throws MPIException {
    int[] limit = {limitOfFirstRank};
    comm.bcast(limit, 1, MPI.INT, 0);
    long[] sum = {0};
    for (int number = comm.getRank() + 1; number <= limit[0]; number += comm.getSize()) {
      sum[0] += number;
    }
    comm.allReduce(sum, 1, MPI.LONG, MPI.SUM);
    return sum[0];
  }
}
