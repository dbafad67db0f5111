import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;

/** The worker's ping-pong and barrier, in MPJ Express's API. It does not measure garbage. */
public final class Worker {
  public static void main(String[] args) throws IOException {
    String folder = MPI.Init(args)[0];
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.Rank();
    try (BufferedReader orders = Files.newBufferedReader(Path.of(folder, "" + rank))) {
      for (String line = orders.readLine(); line != null; line = orders.readLine()) {
        String[] order = line.split(" ");
        boolean barrier = order[0].equals("barrier");
        long rounds = Long.parseLong(order[2]);
        double[] out = new double[Integer.parseInt(order[1]) / Double.BYTES];
        double[] in = new double[out.length];
        Arrays.fill(out, rank + 1);
        world.Barrier();
        long start = System.nanoTime(); // MPJ Express's Wtime counts whole seconds.
        for (long r = 0; r < rounds; r++) {
          if (barrier) {
            world.Barrier();
          } else {
            exchange(world, rank, out, in);
          }
        }
        world.Barrier();
        double round = (System.nanoTime() - start) / 1e9 / rounds;
        if (Arrays.stream(in).anyMatch(value -> value != 2 - rank)) {
          throw new IllegalStateException("the wrong data arrived");
        }
        if (rank == 0) {
          System.out.println("result " + (barrier ? round : round / 2) + " NaN " + round);
        }
      }
    }
    MPI.Finalize();
  }

  private static void exchange(Intracomm world, int rank, double[] out, double[] in) {
    if (rank == 0) {
      world.Send(out, 0, out.length, MPI.DOUBLE, 1, 0);
    }
    world.Recv(in, 0, in.length, MPI.DOUBLE, 1 - rank, 0);
    if (rank == 1) {
      world.Send(out, 0, out.length, MPI.DOUBLE, 0, 0);
    }
  }
}
