import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Arrays;
import mpi.*;

/**
 * A collective that fails on one rank throws wherever the result depends on that, and hangs none.
 */
final class Failures extends MPI {
  private static final int POISON = 13;

  private static final class Unreadable implements Serializable {
    private void readObject(ObjectInputStream in) {
      throw new AssertionError("in readObject");
    }
  }

  /** Keeps its second operand, and throws if either is poisoned. */
  private static final class Choosy extends User_function {
    private final boolean error;

    Choosy(boolean error) {
      this.error = error;
    }

    @Override
    public void Call(Object in, int inAt, Object inOut, int at, int count, Datatype type) {
      for (Object operand : new Object[] {in, inOut}) {
        if (java.lang.reflect.Array.get(operand, 0).equals(POISON)) {
          if (error) {
            throw new StackOverflowError("in the function");
          }
          throw new IllegalStateException("in the function");
        }
      }
    }
  }

  private final Intracomm world;
  private final int rank;

  Failures(Intracomm world) {
    this.world = world;
    rank = world.Rank();
  }

  void run() {
    for (int culprit = 0; culprit < 4; culprit++) {
      functions(culprit, INT, 1);
      functions(culprit, INT, 40_000);
      functions(culprit, OBJECT, 2);
      objects(culprit);
      broadcasts(culprit, 3);
      broadcasts(culprit, 30_000);
    }
  }

  private void functions(int culprit, Datatype type, int count) {
    Op op = new Op(new Choosy(culprit % 2 == 0), culprit < 2);
    int[] values = new int[4 * count];
    values[0] = rank == culprit ? POISON : 0;
    Object mine = type == INT ? values : Arrays.stream(values).boxed().toArray();
    Object result = type == INT ? new int[count] : new Object[count];
    fails(true, () -> world.Allreduce(mine, 0, result, 0, count, type, op));
    fails(rank == 2, () -> world.Reduce(mine, 0, result, 0, count, type, op, 2));
    fails(rank >= Math.max(1, culprit), () -> world.Scan(mine, 0, result, 0, count, type, op));
    int[] counts = {count, count, count, count};
    fails(rank == 0, () -> world.Reduce_scatter(mine, 0, result, 0, counts, type, op));
  }

  private void objects(int culprit) {
    Op op = new Op(new Choosy(false), true);
    Object[] all = new Object[4];
    boolean guilty = rank == culprit;
    Object[] unreadable = {guilty ? new Unreadable() : 0};
    fails(true, () -> world.Allreduce(unreadable, 0, all, 0, 1, OBJECT, op));
    fails(!guilty, () -> world.Allgather(unreadable, 0, 1, OBJECT, all, 0, 1, OBJECT));
    fails(!guilty, () -> world.Bcast(unreadable, 0, 1, OBJECT, culprit));

    Object[] four = guilty ? new Object[0] : new Object[] {0, 0, 0, 0};
    fails(true, () -> world.Bcast(four, 0, 1, OBJECT, culprit));
    fails(true, () -> world.Scatter(four, 0, 1, OBJECT, all, 0, 1, OBJECT, culprit));
    fails(guilty || rank == 1, () -> world.Gather(four, 0, 1, OBJECT, all, 0, 1, OBJECT, 1));
    fails(true, () -> world.Alltoall(four, 0, 1, OBJECT, all, 0, 1, OBJECT));
    fails(true, () -> world.Allreduce(four, 0, all, 0, 1, OBJECT, op));
  }

  /** A receiver with a bad array fails alone, and a root with one fails all. */
  private void broadcasts(int culprit, int count) {
    int[] data = new int[rank == culprit ? count - 1 : count];
    fails(true, () -> world.Bcast(data, 0, count, INT, culprit));
    int root = (culprit + 2) % 4;
    Arrays.fill(data, rank);
    if (rank == culprit) {
      Check.refused("has room for", () -> world.Bcast(data, 0, count, INT, root));
      Check.refused("MPI.INT", () -> world.Bcast(new float[count], 0, count, FLOAT, root));
    } else {
      world.Bcast(data, 0, count, INT, root);
      world.Bcast(data, 0, count, INT, root);
      Check.equal(data[count - 1], root);
    }
  }

  /** A rank that need not fail may: it can be the one that runs the function. */
  private void fails(boolean must, Runnable call) {
    boolean failed = false;
    try {
      call.run();
    } catch (MPIException | IllegalStateException | StackOverflowError | AssertionError e) {
      failed = true;
    }
    Check.equal(failed || !must, true);
    int[] sum = new int[1];
    world.Allreduce(Check.ints(rank), 0, sum, 0, 1, INT, SUM);
    Check.equal(sum[0], 6);
  }
}
