package org.jmca.benchmarks.work;

import mpi.MPI;
import mpi.MPIException;

/** The shortest job, for its start-up time. */
public final class Hello {
  private Hello() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    System.out.println("hello from " + MPI.COMM_WORLD.getRank());
    MPI.Finalize();
  }
}
