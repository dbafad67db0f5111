import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.RankPool;

/**
 * Times short forms against long ones, objects against buffers, and the pool against a farm that is
 * written by hand. The two sides of a row take turns, and each figure is a median.
 *
 * <p>Run it with {@code ./jmca run -n 2 benchmarks/ShortFormsAndPool.java}.
 */
public class ShortFormsAndPool {
  interface Work {
    void run() throws Exception;
  }

  static Intracomm world;
  static int rank;

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    world = MPI.COMM_WORLD;
    rank = world.getRank();
    if (world.getSize() == 2) {
      messages();
    }
    compare(
        "2,000 tasks of 1 ms, farm and pool, s",
        5,
        1,
        () -> farm(2000, 1_000_000),
        () -> pool(2000, 1_000_000));
    compare(
        "1,000,000 tiny tasks, farm and pool, s",
        1,
        1,
        () -> farm(1_000_000, 0),
        () -> pool(1_000_000, 0));
    RankPool.run(world, ShortFormsAndPool::stream);
    MPI.Finalize();
  }

  static void messages() throws Exception {
    int peer = 1 - rank;
    double[] one = new double[1];
    double[] large = new double[1 << 17];
    double[][] rows = new double[256][512];
    Work sendLarge =
        () -> trips(500, () -> world.send(large, peer, 0), () -> world.recv(large, peer, 0));
    compare(
        "8 B one way, long and short form, us",
        21,
        1e6 / 400_000,
        () ->
            trips(
                200_000,
                () -> world.send(one, 1, MPI.DOUBLE, peer, 0),
                () -> world.recv(one, 1, MPI.DOUBLE, peer, 0)),
        () -> trips(200_000, () -> world.send(one, peer, 0), () -> world.recv(one, peer, 0)));
    compare(
        "allReduce of 8 B, long and short form, us",
        21,
        1e6 / 200_000,
        () -> repeat(200_000, () -> world.allReduce(one, 1, MPI.DOUBLE, MPI.MAX)),
        () -> repeat(200_000, () -> world.allReduce(one, MPI.MAX)));
    compare(
        "allReduce of 8 B, long form and a number, us",
        21,
        1e6 / 200_000,
        () -> repeat(200_000, () -> world.allReduce(one, 1, MPI.DOUBLE, MPI.MAX)),
        () -> repeat(200_000, () -> world.allReduce(1.0, MPI.MAX)));
    compare(
        "1 MiB one way, flat and in 256 rows, us",
        11,
        1e6 / 1000,
        sendLarge,
        () -> trips(500, () -> world.send(rows, peer, 0), () -> world.recv(rows, peer, 0)));
    compare(
        "1 MiB one way, kept and new array, us",
        21,
        1e6 / 1000,
        sendLarge,
        () ->
            trips(
                500,
                () -> world.send(large, peer, 0),
                () -> world.recv(new double[large.length], peer, 0)));
    compare(
        "1 MiB one way, buffer and object, us",
        21,
        1e6 / 1000,
        sendLarge,
        () -> trips(500, () -> world.sendObject(large, peer, 0), () -> world.recvObject(peer, 0)));
  }

  static void trips(int count, Work send, Work receive) throws Exception {
    for (int trip = 0; trip < count; trip++) {
      (rank == 0 ? send : receive).run();
      (rank == 0 ? receive : send).run();
    }
  }

  static void repeat(int count, Work work) throws Exception {
    for (int round = 0; round < count; round++) {
      work.run();
    }
  }

  /** Answers each result with the next input, or with null. */
  static void farm(int tasks, long steps) throws MPIException {
    if (rank > 0) {
      for (Long result = 0L; ; ) {
        world.sendObject(result, 0, 0);
        Integer input = world.recvObject(0, 0);
        if (input == null) {
          return;
        }
        result = task(input, steps);
      }
    }
    long sum = 0;
    for (int next = 0; next < tasks + world.getSize() - 1; next++) {
      var received = world.recvObjectWithStatus(Long.class, MPI.ANY_SOURCE, 0);
      sum += received.value();
      world.sendObject(next < tasks ? next : null, received.status().getSource(), 0);
    }
    check(sum, tasks);
  }

  static void pool(int tasks, long steps) throws MPIException {
    RankPool.run(
        world,
        pool -> {
          List<Long> results =
              pool.map(IntStream.range(0, tasks).boxed().toList(), n -> task(n, steps));
          check(results.stream().mapToLong(n -> n).sum(), tasks);
        });
  }

  static void stream(RankPool pool) {
    int inputs = 10_000_000;
    long[] seen = new long[3];
    pool.stream(LongStream.range(0, inputs).boxed(), n -> task(n, 0))
        .forEach(
            result -> {
              seen[0] += result;
              if (++seen[1] % 1_000_000 == 0) {
                System.gc();
                seen[2] =
                    Math.max(
                        seen[2],
                        Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
              }
            });
    check(seen[0], inputs);
    System.out.printf(
        "a stream of 10,000,000 inputs holds at most %d MB on rank 0%n", seen[2] >> 20);
  }

  /** Work that takes longer if it has to share its core, as a wait for the clock would not. */
  static long task(long input, long steps) {
    long bits = input;
    for (long step = 0; step < steps; step++) {
      bits = bits * 6364136223846793005L + (bits >>> 33);
    }
    return bits == -1 ? 0 : 2 * input;
  }

  static void check(long sum, long tasks) {
    if (sum != tasks * (tasks - 1)) {
      throw new AssertionError("the results add up to " + sum);
    }
  }

  /** The first two turns are not counted. */
  static void compare(String row, int turns, double scale, Work first, Work second)
      throws Exception {
    double[][] times = new double[2][turns];
    for (int turn = -2; turn < turns; turn++) {
      for (int side = 0; side < 2; side++) {
        world.barrier();
        double start = MPI.wtime();
        (side == 0 ? first : second).run();
        times[side][Math.max(0, turn)] = (MPI.wtime() - start) * scale;
      }
    }
    Arrays.sort(times[0]);
    Arrays.sort(times[1]);
    if (rank == 0) {
      double one = times[0][turns / 2];
      double other = times[1][turns / 2];
      System.out.printf("%-48s %8.3f %8.3f %6.2f%n", row, one, other, other / one);
    }
  }
}
