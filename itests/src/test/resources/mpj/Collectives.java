import java.lang.reflect.Array;
import java.util.Arrays;
import mpi.*;

/** Every collective, with offsets, once on ints and once on objects. */
final class Collectives extends MPI {
  /** Writes the digits of its operands one after the other, so that their order shows. */
  private static final class Join extends User_function {
    @Override
    public void Call(Object in, int inAt, Object inOut, int at, int count, Datatype type) {
      for (int i = 0; i < count; i++) {
        Array.set(
            inOut,
            at + i,
            Integer.valueOf("" + Array.get(in, inAt + i) + Array.get(inOut, at + i)));
      }
    }
  }

  private final Intracomm world;
  private final int rank;
  private Datatype type;

  Collectives(Intracomm world) {
    this.world = world;
    rank = world.Rank();
  }

  void run() {
    for (Datatype each : new Datatype[] {INT, OBJECT}) {
      type = each;
      rooted();
      everywhere();
      reductions();
      oneArrayForBoth();
    }
    predefined();
  }

  private void rooted() {
    Object data = of(0, rank, rank);
    world.Bcast(data, 1, 1, type, 2);
    Check.equal(data, of(0, 2, rank));

    boolean root = rank == 1;
    Object all = of(0, 0, 0, 0, 0);
    world.Gather(of(9, rank + 1), 1, 1, type, root ? all : null, 1, 1, type, 1);
    Check.equal(all, root ? of(0, 1, 2, 3, 4) : of(0, 0, 0, 0, 0));
    Object mine = of(0, 0);
    world.Scatter(root ? all : null, 1, 1, type, mine, 1, 1, type, 1);
    Check.equal(mine, of(0, rank + 1));

    int[] counts = root ? Check.ints(0, 1, 0, 1) : null;
    int[] places = root ? Check.ints(0, 3, 0, 0) : null;
    world.Gatherv(of(9, 10 * rank), 1, rank % 2, type, all, 1, counts, places, type, 1);
    Check.equal(all, root ? of(0, 30, 2, 3, 10) : of(0, 0, 0, 0, 0));
    world.Scatterv(all, 1, counts, places, type, mine, 0, rank % 2, type, 1);
    Check.equal(mine, of(rank % 2 * 10 * rank, rank + 1));
  }

  private void everywhere() {
    int[] ones = {1, 1, 1, 1};
    int[] backwards = {3, 2, 1, 0};
    Object all = of(0, 0, 0, 0, 0);
    world.Allgather(of(9, rank + 1), 1, 1, type, all, 1, 1, type);
    Check.equal(all, of(0, 1, 2, 3, 4));
    world.Allgatherv(of(9, rank + 1), 1, 1, type, all, 1, ones, backwards, type);
    Check.equal(all, of(0, 4, 3, 2, 1));
    Object out = of(9, rank, 10 + rank, 20 + rank, 30 + rank);
    world.Alltoall(out, 1, 1, type, all, 1, 1, type);
    Check.equal(all, of(0, 10 * rank, 10 * rank + 1, 10 * rank + 2, 10 * rank + 3));
    world.Alltoallv(out, 1, ones, backwards, type, all, 1, ones, backwards, type);
    int tens = 10 * (3 - rank);
    Check.equal(all, of(0, tens + 3, tens + 2, tens + 1, tens));
  }

  /** MPJ Express's Allreduce leaves the result unwritten when there are offsets. */
  private void reductions() {
    Op join = new Op(new Join(), false);
    Object mine = of(9, rank + 1, 4 - rank, 5, 6);
    Object result = of(0, 0, 0, 0);
    world.Reduce(mine, 1, result, 2, 2, type, join, 3);
    Check.equal(result, rank == 3 ? of(0, 0, 1234, 4321) : of(0, 0, 0, 0));
    world.Allreduce(mine, 1, result, 2, 2, type, join);
    Check.equal(result, of(0, 0, 1234, 4321));
    world.Scan(mine, 1, result, 1, 1, type, join);
    Check.equal(Array.get(result, 1), Integer.valueOf("1234".substring(0, rank + 1)));
    result = of(0, 0, 0);
    world.Reduce_scatter(mine, 1, result, 1, Check.ints(1, 0, 2, 1), type, join);
    Check.equal(
        result,
        new Object[] {of(0, 1234, 0), of(0, 0, 0), of(0, 4321, 5555), of(0, 6666, 0)}[rank]);
    Check.equal(mine, of(9, rank + 1, 4 - rank, 5, 6));
  }

  private void oneArrayForBoth() {
    Object data = of(0, 1, 2, 3, 4);
    world.Scatter(data, 1, 1, type, data, 0, 1, type, 2);
    world.Allgatherv(
        data, 0, 1, type, data, 0, Check.ints(1, 1, 1, 1), Check.ints(3, 2, 1, 0), type);
    Check.equal(data, of(4, 3, 2, 1, 4));
    world.Allreduce(data, 1, data, 2, 2, type, new Op(new Join(), true));
    Check.equal(data, of(4, 3, 3333, 2222, 4));
  }

  private void predefined() {
    double[] sum = new double[3];
    world.Allreduce(new double[] {9, rank}, 1, sum, 2, 1, DOUBLE, SUM);
    Check.equal(sum, new double[] {0, 0, 6});
    byte[] most = new byte[1];
    world.Allreduce(new byte[] {(byte) (rank - 2)}, 0, most, 0, 1, BYTE, MAX);
    Check.equal(most[0], (byte) 1);
    double[] where = new double[3];
    world.Allreduce(new double[] {rank % 2, rank}, 0, where, 1, 1, DOUBLE2, MAXLOC);
    Check.equal(where, new double[] {0, 1, 1});
    int[] spaced = {0, 7, 0};
    world.Allreduce(Check.ints(1, 9, rank), 0, spaced, 0, 1, Datatype.Vector(2, 1, 2, INT), SUM);
    Check.equal(spaced, Check.ints(4, 7, 6));
    boolean[] any = new boolean[1];
    world.Allreduce(new boolean[] {rank == 2}, 0, any, 0, 1, BOOLEAN, LOR);
    Check.equal(any[0], true);
    Check.refused("MPI.OBJECT", () -> world.Allreduce(of(1), 0, of(1), 0, 1, OBJECT, SUM));
    int[] bits = new int[2];
    world.Allreduce(Check.ints(1 << rank), 0, bits, 0, 1, INT, BOR);
    world.Allreduce(Check.ints(3 << rank), 0, bits, 1, 1, INT, BXOR);
    Check.equal(bits, Check.ints(15, 17));
    world.Reduce_scatter(Check.ints(1, 2, rank, 4), 0, bits, 1, Check.ints(1, 1, 1, 1), INT, SUM);
    Check.equal(bits[1], Check.ints(4, 8, 6, 16)[rank]);
    Check.refused("BAND", () -> world.Allreduce(sum, 0, where, 0, 1, DOUBLE, BAND));
  }

  private Object of(int... values) {
    return type == INT ? values : Arrays.stream(values).boxed().toArray(Integer[]::new);
  }
}
