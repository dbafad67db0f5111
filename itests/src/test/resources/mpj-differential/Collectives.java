import java.lang.reflect.Array;
import java.util.*;
import java.util.stream.IntStream;
import mpi.*;

/** Every collective, with an offset wherever MPJ Express heeds it. */
final class Collectives {
  /** MPJ Express's Gather and Scatter heed their offsets only for more elements than these. */
  private static final int SHORT = 16_384;

  private final Trial t;
  private final Intracomm world;
  private Trial.Kind kind;
  private Datatype type;
  private int root;

  Collectives(Trial trial) {
    t = trial;
    world = trial.world;
  }

  void run() {
    for (int i = 0; i < 18; i++) {
      kind = t.kinds.get(i % t.kinds.size());
      type = kind.type();
      root = t.upTo(t.size - 1);
      broadcasts();
      uniform();
      varying();
      predefined();
    }
    derivedTypes();
    ownBlock();
    locations();
    users();
  }

  private void broadcasts() {
    int count = t.count(kind);
    int offset = t.upTo(3);
    Object data = t.data(kind, offset + count + 1);
    world.Bcast(data, offset, count, type, root);
    t.see("Bcast", data);
    // What lies beyond the root's data in MPJ Express depends on the rank that passed it on.
    int room = t.rank == root ? count : count + 70;
    data = t.data(kind, room);
    world.Bcast(data, 0, room, type, root);
    t.see("Bcast with room", part(data, count));
  }

  private void uniform() {
    int count = t.count(kind);
    int from = t.upTo(3);
    int to = t.upTo(3);
    int longTo = count > SHORT ? to : 0;
    Object mine = t.data(kind, 3 + count);
    Object all = t.data(kind, 3 + count * t.size);
    world.Gather(mine, from, count, type, all, longTo, count, type, root);
    t.see("Gather", t.rank == root ? all : null);
    all = t.data(kind, 3 + count * t.size);
    world.Scatter(all, count > SHORT ? from : 0, count, type, mine, longTo, count, type, root);
    t.see("Scatter", mine);
    all = t.data(kind, 3 + count * t.size);
    world.Allgather(mine, from, count, type, all, 0, count, type);
    t.see("Allgather", all);
    world.Alltoall(t.data(kind, 3 + count * t.size), from, count, type, all, to, count, type);
    t.see("Alltoall", all);
  }

  /** Blocks lie backwards with gaps. A rank's count for any other may exceed what comes. */
  private void varying() {
    int[] counts = IntStream.range(0, t.size).map(_ -> t.count(kind)).toArray();
    int[] places = new int[t.size];
    int length = 0;
    for (int i = t.size - 1; i >= 0; i--) {
      places[i] = length + t.upTo(1);
      length = places[i] + counts[i];
    }
    int extra = t.upTo(1) * (5 + t.rank);
    int[] room = counts.clone();
    Arrays.setAll(room, i -> counts[i] + (i == t.rank ? 0 : extra));
    int count = counts[t.rank];
    Object mine = t.data(kind, 1 + count);
    Object all = t.data(kind, 2 + length);
    world.Gatherv(mine, 1, count, type, all, 2, room, places, type, root);
    t.see("Gatherv", all);
    world.Allgatherv(mine, 1, count, type, all, 2, room, places, type);
    t.see("Allgatherv", all);
    all = t.data(kind, 2 + length);
    int most = t.rank == root ? count : count + extra;
    world.Scatterv(all, 2, counts, places, type, mine, 1, most, type, root);
    t.see("Scatterv", mine);
    int[] each = IntStream.range(0, t.size).map(i -> i == t.rank ? count : count + extra).toArray();
    int[] steps = IntStream.range(0, t.size).map(i -> i * count).toArray();
    Object got = t.data(kind, 1 + t.size * count);
    world.Alltoallv(all, 2, counts, places, type, got, 1, each, steps, type);
    t.see("Alltoallv", got);
  }

  private void predefined() {
    if (kind.isObject()) {
      return;
    }
    List<Op> ops = List.of(MPI.SUM, MPI.PROD, MPI.MAX, MPI.MIN, MPI.BAND);
    if (type == MPI.BOOLEAN) {
      ops = List.of(MPI.LAND, MPI.LOR, MPI.LXOR);
    } else if (type == MPI.FLOAT || type == MPI.DOUBLE) {
      ops = List.of(MPI.SUM, MPI.MAX, MPI.MIN);
    }
    for (Op op : ops) {
      reductions(op, t.count(kind), 1);
    }
    if (t.size == 2 && type != MPI.BOOLEAN) {
      int[] counts = {t.upTo(4), t.upTo(4)};
      Object result = t.data(kind, 1 + counts[t.rank]);
      Object mine = t.data(kind, counts[0] + counts[1]);
      world.Reduce_scatter(mine, 0, result, 1, counts, type, ops.getFirst());
      t.see("Reduce_scatter", result);
    }
  }

  private void reductions(Op op, int count, int width) {
    Object mine = t.data(kind, count * width);
    Object result = t.data(kind, count * width + 1);
    world.Reduce(mine, 0, result, 0, count, type, op, root);
    t.see("Reduce " + op.opCode, t.rank == root ? result : null);
    world.Allreduce(mine, 0, result, 0, count, type, op);
    t.see("Allreduce", result);
    world.Scan(mine, 0, result, 0, count, type, op);
    t.see("Scan", result, mine);
  }

  /**
   * A displacement counts array elements. MPJ Express garbles a rank's own block, so it is empty.
   */
  private void derivedTypes() {
    Datatype pairs = Datatype.Vector(2, 1, t.size, MPI.INT);
    Datatype column = Datatype.Indexed(new int[] {2, 1}, new int[] {0, 3 * t.size}, MPI.INT);
    int[] counts = IntStream.range(0, t.size).map(i -> i == root ? 0 : 1).toArray();
    int[] places = IntStream.range(0, t.size).map(i -> 2 * i).toArray();
    int count = 3 * counts[t.rank];
    Object mine = t.data(t.ints, 3);
    Object all = t.data(t.ints, 6 * t.size);
    world.Gatherv(mine, 0, count, MPI.INT, all, 1, counts, places, column, root);
    t.see("Gatherv of a type", all);
    world.Scatterv(all, 0, counts, places, column, mine, 0, count, MPI.INT, root);
    t.see("Scatterv of a type", mine);
    world.Bcast(all, 1, 2, pairs, root);
    t.see("Bcast of a type", all);
  }

  /** The block that stays on a rank keeps its objects. */
  private void ownBlock() {
    int[][] rows = new int[t.size][1];
    int[][] mine = new int[1][];
    int[][] all = new int[t.size][];
    world.Scatter(rows, 0, 1, MPI.OBJECT, mine, 0, 1, MPI.OBJECT, root);
    t.see("scattered", t.rank == root && mine[0] == rows[root]);
    world.Gather(mine, 0, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT, root);
    t.see("gathered", t.rank == root && mine[0] == all[root]);
    world.Allgather(mine, 0, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT);
    t.see("all gathered", mine[0] == all[t.rank]);
    world.Alltoall(rows, 0, 1, MPI.OBJECT, all, 0, 1, MPI.OBJECT);
    t.see("exchanged", rows[t.rank] == all[t.rank], rows[t.next] == all[t.next]);
  }

  private void locations() {
    Datatype[] pairs = {MPI.SHORT2, MPI.INT2, MPI.LONG2, MPI.FLOAT2, MPI.DOUBLE2};
    for (Datatype pair : pairs) {
      type = pair;
      kind = t.kinds.get(pair.getType() - 1);
      reductions(MPI.MAXLOC, t.upTo(30), 2);
      reductions(MPI.MINLOC, t.upTo(30), 2);
    }
  }

  private void users() {
    kind = t.ints;
    type = MPI.INT;
    Op smallest =
        op(
            (in, inOut, count) -> {
              int[] both = Arrays.copyOf((int[]) in, 2 * count);
              System.arraycopy(inOut, 0, both, count, count);
              Arrays.sort(both);
              System.arraycopy(both, 0, inOut, 0, count);
            });
    for (int count : new int[] {1, 1 + t.upTo(30), 20_000, 150_000}) {
      reductions(smallest, count, 1);
    }
    if (t.size <= 3) {
      ties();
    }
  }

  /**
   * It is said to commute, but prefers one operand. More ranks come out of order in MPJ Express.
   */
  private void ties() {
    Op tie =
        op(
            (in, inOut, count) -> {
              for (int i = 0; i < count; i++) {
                if (Objects.hashCode(Array.get(in, i)) % 2
                    > Objects.hashCode(Array.get(inOut, i)) % 2) {
                  Array.set(inOut, i, Array.get(in, i));
                }
              }
            });
    for (Trial.Kind each : List.of(t.ints, t.kinds.getLast())) {
      Object mine = t.data(each, 20);
      Object result = t.data(each, 20);
      world.Allreduce(mine, 0, result, 0, 20, each.type(), tie);
      t.see("ties", result);
      world.Reduce(t.data(each, 20), 0, result, 0, 20, each.type(), tie, 0);
      t.see("ties at the root", t.rank == 0 ? result : null);
    }
  }

  private interface Function {
    void apply(Object in, Object inOut, int count);
  }

  private static Op op(Function function) {
    return new Op(
        new User_function() {
          @Override
          public void Call(Object in, int inAt, Object inOut, int at, int count, Datatype type) {
            function.apply(in, inOut, count);
          }
        },
        true,
        0);
  }

  private static Object part(Object array, int length) {
    Object part = Array.newInstance(array.getClass().componentType(), length);
    System.arraycopy(array, 0, part, 0, length);
    return part;
  }
}
