package org.jmca.cli.bench;

import static mpi.MPI.DOUBLE;

import java.util.Arrays;
import java.util.Locale;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** The program behind {@code jmca bench}. Each figure is the median of five samples. */
public final class Tables {
  private interface Operation {
    void run() throws MPIException;
  }

  private static final int[] MESSAGE_SIZES = {8, 64, 1 << 10, 8 << 10, 64 << 10, 1 << 20, 4 << 20};
  private static final int[] COLLECTIVE_SIZES = {8, 1 << 10, 64 << 10, 1 << 20};
  private static final int WINDOW = 32;
  private static final int SAMPLES = 5;
  private static final double SAMPLE_SECONDS = 0.01;
  private static final double WARM_UP_SECONDS = 0.25;

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final int size = world.getSize();

  private Tables() throws MPIException {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Tables tables = new Tables();
    if (tables.size > 1) {
      tables.pointToPoint();
    }
    tables.collectives();
    MPI.Finalize();
  }

  private void pointToPoint() throws MPIException {
    print("Between ranks 0 and 1%n%10s %14s %16s%n", "bytes", "latency, us", "bandwidth, MB/s");
    for (int bytes : MESSAGE_SIZES) {
      double[] data = new double[bytes / Double.BYTES];
      Request[] window = new Request[WINDOW];
      double latency = seconds(() -> pingPong(data, data.length)) / 2;
      double perMessage = seconds(() -> stream(data, window)) / WINDOW;
      print("%10d %14.3f %16.0f%n", bytes, latency * 1e6, bytes / perMessage / 1e6);
    }
    print("%n");
  }

  private void collectives() throws MPIException {
    print("Collectives on %d ranks, us%nbarrier: %.3f%n", size, seconds(world::barrier) * 1e6);
    print("%10s %12s %12s %12s %12s%n", "bytes", "bcast", "allReduce", "allGather", "allToAll");
    for (int bytes : COLLECTIVE_SIZES) {
      int n = bytes / Double.BYTES;
      double[] out = new double[n * size];
      double[] in = new double[n * size];
      print(
          "%10d %12.3f %12.3f %12.3f %12.3f%n",
          bytes,
          seconds(() -> bcastFromEach(out, n)) / size * 1e6,
          seconds(() -> world.allReduce(out, in, n, DOUBLE, MPI.SUM)) * 1e6,
          seconds(() -> world.allGather(out, n, DOUBLE, in, n, DOUBLE)) * 1e6,
          seconds(() -> world.allToAll(out, n, DOUBLE, in, n, DOUBLE)) * 1e6);
    }
  }

  private void pingPong(double[] data, int count) throws MPIException {
    if (rank == 0) {
      world.send(data, count, DOUBLE, 1, 0);
      world.recv(data, count, DOUBLE, 1, 0);
    } else if (rank == 1) {
      world.recv(data, count, DOUBLE, 0, 0);
      world.send(data, count, DOUBLE, 0, 0);
    }
  }

  private void stream(double[] data, Request[] window) throws MPIException {
    if (rank == 0) {
      for (int i = 0; i < window.length; i++) {
        window[i] = world.iSend(data, data.length, DOUBLE, 1, 1);
      }
      Request.waitAll(window);
    } else if (rank == 1) {
      for (int i = 0; i < window.length; i++) {
        world.recv(data, data.length, DOUBLE, 0, 1);
      }
    }
    pingPong(data, 0);
  }

  private void bcastFromEach(double[] data, int count) throws MPIException {
    for (int root = 0; root < size; root++) {
      world.bcast(data, count, DOUBLE, root);
    }
  }

  /** Every rank gets the same times, and so makes the same calls. */
  private double seconds(Operation operation) throws MPIException {
    long rounds = 1;
    for (double spent = 0; spent < WARM_UP_SECONDS; ) {
      double taken = slowest(operation, rounds);
      spent += taken;
      rounds = Math.max(1, Math.round(rounds * Math.min(10, SAMPLE_SECONDS / taken)));
    }
    double[] samples = new double[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
      samples[i] = slowest(operation, rounds) / rounds;
    }
    Arrays.sort(samples);
    return samples[SAMPLES / 2];
  }

  private double slowest(Operation operation, long rounds) throws MPIException {
    world.barrier();
    double start = MPI.wtime();
    for (long round = 0; round < rounds; round++) {
      operation.run();
    }
    double[] taken = {MPI.wtime() - start};
    world.allReduce(taken, 1, DOUBLE, MPI.MAX);
    return taken[0];
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency for one method.
  private void print(String format, Object... values) {
    if (rank == 0) {
      System.out.printf(Locale.ROOT, format, values);
    }
  }
}
