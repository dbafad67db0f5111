package org.jmca.itests.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.fault.Survival.needsDeadRank;

import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Rank 0 dies three times over, and each time the survivors spawn a rank and merge with it. So the
 * ranks that have spawned die before their jobs end, and in the end only spawned ranks are left.
 */
public final class Replacements {
  private static final int SIZE = 3;

  private Replacements() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intercomm parent = Intercomm.getParent();
    Intracomm comm = parent.isNull() ? MPI.COMM_WORLD : parent.merge(true);
    comm.setErrhandler(MPI.ERRORS_RETURN);
    int born = Integer.parseInt(args[0]);
    for (int round = born; round < SIZE; round++) {
      assertThat(comm.allReduce(1, MPI.SUM)).isEqualTo(SIZE);
      int _ = comm.agree(0);
      Survival.dieIf(comm.getRank() == 0);
      Intracomm damaged = comm;
      needsDeadRank(() -> damaged.recv(new int[1], 0, 0));
      String[] words = {
        "-XX:TieredStopAtLevel=1",
        "-cp",
        System.getProperty("java.class.path"),
        Replacements.class.getName(),
        "" + (round + 1),
        args[1]
      };
      comm = comm.shrink().spawn("java", words, 1, MPI.INFO_NULL, 0, null).merge(false);
    }
    System.out.println("born in round " + born + ", the sum is " + comm.allReduce(born, MPI.SUM));
    if (born == 1 && args[1].equals("abort")) {
      comm.abort(9);
    }
    comm.barrier();
    MPI.Finalize();
  }
}
