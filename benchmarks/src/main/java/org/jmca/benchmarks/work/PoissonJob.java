package org.jmca.benchmarks.work;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** {@link Poisson} in Open MPI's API. */
public final class PoissonJob implements Poisson.Network {
  private final Intracomm world = MPI.COMM_WORLD;

  private PoissonJob() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    new Poisson(new PoissonJob(), MPI.COMM_WORLD.getRank(), MPI.COMM_WORLD.getSize()).run();
    MPI.Finalize();
  }

  @Override
  public void shift(double[] out, int destination, double[] in, int source) throws MPIException {
    world.sendRecv(
        out,
        out.length,
        MPI.DOUBLE,
        orNobody(destination),
        0,
        in,
        in.length,
        MPI.DOUBLE,
        orNobody(source),
        0);
  }

  @Override
  public double sum(double own) throws MPIException {
    double[] value = {own};
    world.allReduce(value, 1, MPI.DOUBLE, MPI.SUM);
    return value[0];
  }

  private int orNobody(int rank) throws MPIException {
    return rank >= 0 && rank < world.getSize() ? rank : MPI.PROC_NULL;
  }
}
