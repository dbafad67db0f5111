import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Prints what some options of {@code jmca run} do to the warm latency of 8 B. Two jobs take turns,
 * so each pair of samples meets the same machine. Compilers differ from job to job, so there are
 * several pairs of jobs.
 *
 * <p>In the checkout: {@code ./jmca java benchmarks/OptionCost.java --with-ft ulfm}
 */
public class OptionCost {
  private static final int PAIRS_OF_JOBS = 9;
  private static final int WARM_UP_SAMPLES = 40;
  private static final int SAMPLES = 41;
  private static final int ROUND_TRIPS = 30_000;

  private record Job(Process process, BufferedWriter orders, BufferedReader times) {
    static Job start(List<String> options) throws IOException {
      List<String> command =
          new ArrayList<>(List.of(System.getenv().getOrDefault("JMCA", "./jmca"), "run"));
      command.addAll(options);
      command.addAll(List.of("-n", "2", "benchmarks/OptionCost.java"));
      Process process =
          new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      return new Job(process, process.outputWriter(), process.inputReader());
    }

    double sample() throws IOException {
      orders.write("\n");
      orders.flush();
      return Double.parseDouble(times.readLine());
    }

    void end() throws IOException, InterruptedException {
      orders.close();
      if (process.waitFor() != 0) {
        throw new IOException("a job has failed");
      }
    }
  }

  public static void main(String[] args) throws Exception {
    if (args.length == 0) {
      serve();
      return;
    }
    double[] ratios = new double[PAIRS_OF_JOBS];
    for (int pair = 0; pair < ratios.length; pair++) {
      ratios[pair] = compare(Job.start(List.of(args)), Job.start(List.of()));
    }
    Arrays.sort(ratios);
    System.out.printf(
        "%.3f times the latency; %.3f to %.3f among the pairs of jobs%n",
        ratios[ratios.length / 2], ratios[0], ratios[ratios.length - 1]);
  }

  private static double compare(Job with, Job without) throws IOException, InterruptedException {
    double[] ratios = new double[WARM_UP_SAMPLES + SAMPLES];
    for (int sample = 0; sample < ratios.length; sample++) {
      ratios[sample] = with.sample() / without.sample();
    }
    with.end();
    without.end();
    Arrays.sort(ratios, WARM_UP_SAMPLES, ratios.length);
    return ratios[WARM_UP_SAMPLES + SAMPLES / 2];
  }

  private static void serve() throws IOException, MPIException {
    MPI.Init(new String[0]);
    Intracomm world = MPI.COMM_WORLD;
    boolean leads = world.getRank() == 0;
    while (world.allReduce(leads ? System.in.read() : 0, MPI.MIN) >= 0) {
      long start = System.nanoTime();
      pingPong(world, leads);
      if (leads) {
        System.out.println(System.nanoTime() - start);
      }
    }
    MPI.Finalize();
  }

  private static void pingPong(Intracomm world, boolean leads) throws MPIException {
    double[] value = new double[1];
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
      if (leads) {
        world.send(value, 1, MPI.DOUBLE, 1, 0);
      }
      world.recv(value, 1, MPI.DOUBLE, leads ? 1 : 0, 0);
      if (!leads) {
        world.send(value, 1, MPI.DOUBLE, 0, 0);
      }
    }
  }
}
