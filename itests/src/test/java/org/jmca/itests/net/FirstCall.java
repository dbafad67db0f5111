package org.jmca.itests.net;

import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Ranks 2 and 3 each send to the other, for the first time, once a file has their number. */
public final class FirstCall {
  private FirstCall() {}

  public static void main(String[] args) throws MPIException, InterruptedException {
    System.setProperty("jmca.mpi_detect_deadlocks", "false");
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    System.out.println(rank + " is process " + ProcessHandle.current().pid());
    while (!Files.exists(Path.of(args[0], String.valueOf(rank)))) {
      Thread.sleep(10);
    }
    world.sSend(new int[1], 1, MPI.INT, rank ^ 1, 0);
    MPI.Finalize();
  }
}
