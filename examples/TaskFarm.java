import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Queue;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Counts primes. Rank 0 hands each range of numbers to whichever worker is free, so that slow tasks
 * hold nobody up. Tasks and results travel as objects.
 *
 * <p>Run it with {@code jmca run -n 4 examples/TaskFarm.java [LIMIT]}.
 */
public class TaskFarm {
  private static final int FARMER = 0;
  private static final int TAG = 0;
  private static final int TASKS = 50;

  /** The numbers from {@code from} up to, but not including, {@code to}. */
  record Task(long from, long to) implements Serializable {
    Result run() {
      Result result = Result.NONE;
      for (long n = from; n < to; n++) {
        result = isPrime(n) ? result.plus(new Result(1, n)) : result;
      }
      return result;
    }
  }

  record Result(long primes, long largest) implements Serializable {
    static final Result NONE = new Result(0, 0);

    Result plus(Result other) {
      return new Result(primes + other.primes, Math.max(largest, other.largest));
    }
  }

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    long limit = args.length > 0 ? Long.parseLong(args[0]) : 2_000_000;
    int done = 0;
    if (world.getRank() == FARMER) {
      Result total = farm(world, limit);
      System.out.printf(
          "There are %d primes below %d; the largest is %d%n",
          total.primes(), limit, total.largest());
    } else {
      done = work(world);
    }
    var shares = world.gatherObject(done, FARMER);
    if (world.getRank() == FARMER && shares.size() > 1) {
      System.out.println("Tasks done by each worker: " + shares.subList(1, shares.size()));
    }
    MPI.Finalize();
  }

  /** Answers each result with the next task, or with null once there is none. */
  static Result farm(Comm world, long limit) throws MPIException {
    Queue<Task> tasks = new ArrayDeque<>();
    for (int i = 0; i < TASKS; i++) {
      tasks.add(new Task(limit * i / TASKS, limit * (i + 1) / TASKS));
    }
    Result total = Result.NONE;
    int workers = world.getSize() - 1;
    while (workers > 0) {
      var received = world.recvObjectWithStatus(Result.class, MPI.ANY_SOURCE, TAG);
      total = total.plus(received.value());
      Task next = tasks.poll();
      world.sendObject(next, received.status().getSource(), TAG);
      workers -= next == null ? 1 : 0;
    }
    // Tasks are left only in a job of one rank.
    return tasks.stream().map(Task::run).reduce(total, Result::plus);
  }

  /** Returns how many tasks this worker did. */
  static int work(Comm world) throws MPIException {
    Result result = Result.NONE;
    for (int done = 0; ; done++) {
      world.sendObject(result, FARMER, TAG);
      Task task = world.recvObject(Task.class, FARMER, TAG);
      if (task == null) {
        return done;
      }
      result = task.run();
    }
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
