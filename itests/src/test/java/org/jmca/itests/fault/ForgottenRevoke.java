package org.jmca.itests.fault;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** After rank 0's death, one survivor waits for a message from another that has gone to shrink. */
public final class ForgottenRevoke {
  private ForgottenRevoke() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    Survival.dieIf(world.getRank() == 0);
    if (world.getRank() == 1) {
      world.shrink().free();
    } else {
      world.recv(new int[1], 1, 0);
    }
    MPI.Finalize();
  }
}
