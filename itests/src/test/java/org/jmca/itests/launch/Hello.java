package org.jmca.itests.launch;

import java.io.IOException;
import mpi.MPI;
import mpi.MPIException;

/** Prints its rank, the job's size, the sum of the ranks, and its arguments. */
public final class Hello {
  private Hello() {}

  public static void main(String[] args) throws MPIException, IOException {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    int[] sum = {rank};
    MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
    String said = System.getProperty("greeting", "hello");
    System.out.printf(
        "%s %d/%d sum %d%s%n", said, rank, MPI.COMM_WORLD.getSize(), sum[0], of(args));
    if (Boolean.getBoolean("await.input")) {
      System.in.read();
    }
    MPI.Finalize();
  }

  private static String of(String[] args) {
    return args.length == 0 ? "" : " <" + String.join("><", args) + ">";
  }
}
