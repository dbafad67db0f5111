package org.jmca.itests.net;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Ranks that have never sent anything wait for a message that only a dead host could explain. */
public final class Waiting {
  private Waiting() {}

  public static void main(String[] args) throws MPIException {
    // It is a deadlock too, which must not be what ends it.
    System.setProperty("jmca.mpi_detect_deadlocks", "false");
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    System.out.println("waiting " + world.getRank() + " " + ProcessHandle.current().pid());
    world.recv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 0);
    MPI.Finalize();
  }
}
