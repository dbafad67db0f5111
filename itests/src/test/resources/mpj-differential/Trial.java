import java.lang.reflect.Array;
import java.util.*;
import mpi.*;

/** One seed's random choices, and what one rank has seen. */
final class Trial {
  /** A predefined datatype, and what its arrays hold. */
  record Kind(Datatype type, Class<?> component) {
    boolean isObject() {
      return !component.isPrimitive();
    }
  }

  final Kind ints = new Kind(MPI.INT, int.class);
  final List<Kind> kinds =
      List.of(
          new Kind(MPI.BYTE, byte.class),
          new Kind(MPI.CHAR, char.class),
          new Kind(MPI.SHORT, short.class),
          new Kind(MPI.BOOLEAN, boolean.class),
          ints,
          new Kind(MPI.LONG, long.class),
          new Kind(MPI.FLOAT, float.class),
          new Kind(MPI.DOUBLE, double.class),
          new Kind(MPI.OBJECT, Object.class));
  final Intracomm world = MPI.COMM_WORLD;
  final int rank = world.Rank();
  final int size = world.Size();
  final int next = (rank + 1) % size;
  final int previous = (rank + size - 1) % size;

  /** Gives every rank the same numbers. */
  final Random shared;

  private final Random own;
  private final int seed;
  private final List<String> lines = new ArrayList<>();

  Trial(int seed) {
    this.seed = seed;
    shared = new Random(seed);
    own = new Random(1000L * seed + rank);
  }

  int upTo(int most) {
    return shared.nextInt(most + 1);
  }

  Kind kind() {
    return kinds.get(shared.nextInt(kinds.size()));
  }

  /** Mostly short, and now and then beyond what a transport sends at once. */
  int count(Kind kind) {
    return upTo(9) == 0 && !kind.isObject() ? 20_000 + upTo(9) : upTo(20);
  }

  /** An array of this rank's own values, so small that their sums and products are exact. */
  Object data(Kind kind, int length) {
    Object array = Array.newInstance(kind.component(), length);
    for (int i = 0; i < length; i++) {
      byte value = (byte) (own.nextInt(19) - 9);
      switch (array) {
        case boolean[] flags -> flags[i] = value > 0;
        case char[] letters -> letters[i] = (char) ('m' + value);
        case Object[] objects -> objects[i] = value == 0 ? null : value < 0 ? "s" + value : value;
        case float[] reals -> reals[i] = value + 9.5f;
        case double[] reals -> reals[i] = value + 9.5;
        default -> Array.setByte(array, i, value);
      }
    }
    return array;
  }

  void see(String what, Object... values) {
    StringBuilder line = new StringBuilder("seen %d %d %04d ".formatted(seed, rank, lines.size()));
    line.append(what);
    for (Object value : values) {
      line.append(" | ").append(show(value));
    }
    lines.add(line.toString());
  }

  boolean throwsIn(Runnable call) {
    try {
      call.run();
      return false;
    } catch (MPIException e) {
      return true;
    }
  }

  void print() {
    lines.forEach(System.out::println);
  }

  private static String show(Object value) {
    if (value instanceof Status s) {
      return "from %d tag %d count %d numEls %d".formatted(s.source, s.tag, s.count, s.numEls);
    }
    Object shown = value instanceof char[] letters ? new String(letters).chars().toArray() : value;
    String text = Arrays.deepToString(new Object[] {shown});
    return text.length() < 300 ? text : text.substring(0, 60) + "... #" + text.hashCode();
  }
}
