package org.jmca.itests.launch;

import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Prints what the launcher told it. Rank 0 leaves its first message for the last rank to Finalize,
 * so that it asks for that rank's address while it waits in the launcher's fence.
 */
public final class Membership {
  private Membership() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int last = world.getSize() - 1;
    int[] word = {42};
    if (rank == 0) {
      MPI.attachBuffer(new byte[1024]);
      world.bSend(word, 1, MPI.INT, last, 0);
    } else if (rank == last) {
      word[0] = 0;
      world.recv(word, 1, MPI.INT, 0, 0);
    }
    System.out.println(
        "%d/%d app %s word %d".formatted(rank, last + 1, world.getAttr(MPI.APPNUM), word[0]));
    MPI.Finalize();
  }
}
