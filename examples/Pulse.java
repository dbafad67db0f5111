import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Passes a counter round all ranks as fast as it will go, and prints the pace once a second. It is
 * a job to try {@code jmca ctl} on: a message that was lost or doubled would spoil the count.
 *
 * <p>Run it with {@code jmca run -n 2 examples/Pulse.java [SECONDS]}.
 */
public class Pulse {
  private static final int TAG = 0;
  private static final int LAPS = 100;

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int seconds = args.length > 0 ? Integer.parseInt(args[0]) : 20;

    long hops = 0;
    for (int second = 1; second <= seconds; second++) {
      long before = hops;
      double start = MPI.wtime();
      boolean[] more = {true};
      while (more[0]) {
        for (int lap = 0; lap < LAPS; lap++) {
          passOn(world, hops);
          hops += world.getSize();
        }
        more[0] = MPI.wtime() - start < 1;
        world.bcast(more, 1, MPI.BOOLEAN, 0);
      }
      if (world.getRank() == 0) {
        double micros = (MPI.wtime() - start) * 1e6 / (hops - before);
        System.out.printf("%3d s: %6.2f microseconds a message%n", second, micros);
      }
    }
    if (world.getRank() == 0) {
      System.out.println("All " + hops + " messages arrived in order");
    }
    MPI.Finalize();
  }

  /** One lap, which rank 0 begins. Each message holds the number of those before it. */
  private static void passOn(Comm world, long hops) throws MPIException {
    int rank = world.getRank();
    int size = world.getSize();
    int next = (rank + 1) % size;
    int previous = (rank + size - 1) % size;
    long[] counter = {hops};
    if (rank == 0) {
      world.sendRecvReplace(counter, 1, MPI.LONG, next, TAG, previous, TAG);
    } else {
      world.recv(counter, 1, MPI.LONG, previous, TAG);
      world.send(new long[] {hops + rank}, 1, MPI.LONG, next, TAG);
    }
    if (counter[0] != hops + previous) {
      throw new IllegalStateException("got " + counter[0] + " for " + (hops + previous));
    }
  }
}
