import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.MPIException;
import mpi.RankPool;

/**
 * Counts primes. The pool hands each range of numbers to whichever rank is free, so that slow tasks
 * hold nobody up.
 *
 * <p>Run it with {@code jmca run -n 4 examples/TaskFarm.java [LIMIT]}.
 */
public class TaskFarm {
  private static final int TASKS = 50;

  record Primes(long count, long largest) implements Serializable {
    Primes plus(Primes other) {
      return new Primes(count + other.count, Math.max(largest, other.largest));
    }
  }

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    long limit = args.length > 0 ? Long.parseLong(args[0]) : 2_000_000;
    RankPool.run(
        MPI.COMM_WORLD,
        pool -> {
          pool.showProgress(true);
          List<Integer> ranges = IntStream.range(0, TASKS).boxed().toList();
          List<Primes> found =
              pool.map(ranges, i -> between(limit * i / TASKS, limit * (i + 1) / TASKS));
          Primes all = found.stream().reduce(Primes::plus).orElseThrow();
          System.out.printf(
              "There are %d primes below %d; the largest is %d%n",
              all.count(), limit, all.largest());
        });
    MPI.Finalize();
  }

  /** From {@code from} up to, but not including, {@code to}. */
  static Primes between(long from, long to) {
    Primes found = new Primes(0, 0);
    for (long n = from; n < to; n++) {
      found = isPrime(n) ? found.plus(new Primes(1, n)) : found;
    }
    return found;
  }

  static boolean isPrime(long n) {
    for (long divisor = 2; divisor * divisor <= n; divisor++) {
      if (n % divisor == 0) {
        return false;
      }
    }
    return n > 1;
  }
}
