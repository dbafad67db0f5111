import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import org.jmca.benchmarks.work.Poisson;

/** {@link Poisson} in MPJ Express's API. */
public final class PoissonJob implements Poisson.Network {
  private final Intracomm world = MPI.COMM_WORLD;

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    new Poisson(new PoissonJob(), MPI.COMM_WORLD.Rank(), MPI.COMM_WORLD.Size()).run();
    MPI.Finalize();
  }

  @Override
  public void shift(double[] out, int destination, double[] in, int source) {
    Request receive = isRank(source) ? world.Irecv(in, 0, in.length, MPI.DOUBLE, source, 0) : null;
    if (isRank(destination)) {
      world.Send(out, 0, out.length, MPI.DOUBLE, destination, 0);
    }
    if (receive != null) {
      receive.Wait();
    }
  }

  @Override
  public double sum(double own) {
    double[] total = new double[1];
    world.Allreduce(new double[] {own}, 0, total, 0, 1, MPI.DOUBLE, MPI.SUM);
    return total[0];
  }

  private boolean isRank(int rank) {
    return rank >= 0 && rank < world.Size();
  }
}
