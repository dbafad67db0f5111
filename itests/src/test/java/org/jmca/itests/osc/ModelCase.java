package org.jmca.itests.osc;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;

/**
 * Random epochs against a sequential model. Every rank draws the same accesses of all ranks, plays
 * them all on plain arrays, and makes its own for real. In an epoch a zone of a part has one
 * origin, which puts, gets, or runs a chain of accumulates whose order decides the result.
 */
final class ModelCase {
  private static final int EPOCHS = 16;
  private static final int ZONES = 4;
  private static final int ZONE = 64 * 1024;

  private record Element(Datatype type, int width) {}

  private record Operation(Op op, LongBinaryOperator onOperandAndValue) {}

  /** A layout of some values: its count and type, and the byte offset of each value. */
  private record Layout(int count, Datatype type, int[] offsets, int span) {}

  private record Result(byte[] actual, byte[] expected) {}

  private static final List<Element> ELEMENTS =
      List.of(new Element(MPI.SHORT, 2), new Element(MPI.INT, 4), new Element(MPI.LONG, 8));
  private static final List<Operation> OPERATIONS =
      List.of(
          new Operation(MPI.SUM, Long::sum),
          new Operation(MPI.PROD, (a, b) -> a * b),
          new Operation(MPI.MAX, Math::max),
          new Operation(MPI.MIN, Math::min),
          new Operation(MPI.BXOR, (a, b) -> a ^ b),
          new Operation(MPI.BAND, (a, b) -> a & b),
          new Operation(MPI.LXOR, (a, b) -> (a != 0) != (b != 0) ? 1 : 0),
          new Operation(MPI.REPLACE, (a, _) -> a),
          new Operation(MPI.NO_OP, (_, b) -> b));

  private final Exposed w;
  private final Random random;
  private final byte[][] parts;
  private final List<Result> results = new ArrayList<>();

  private ModelCase(Exposed w, long seed) {
    this.w = w;
    this.random = new Random(seed);
    this.parts = new byte[w.size][ZONES * ZONE];
  }

  static void randomEpochsMatchTheModel(Exposed w) throws MPIException {
    long seed = Long.getLong("seed", 7) + 100 * w.kind.ordinal() + w.size;
    ModelCase model = new ModelCase(w, seed);
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
      model.epoch(epoch % 4);
      model.check("epoch " + epoch + " of seed " + seed);
    }
  }

  private void epoch(int style) throws MPIException {
    if (style == 0) {
      w.win.fence(0);
    } else if (style == 1) {
      w.win.post(w.win.getGroup(), 0);
      w.win.start(w.win.getGroup(), 0);
    } else if (style == 2) {
      w.win.lockAll(0);
    }
    for (int target = 0; target < w.size; target++) {
      if (style == 3) {
        w.win.lock(target % 2 == 0 ? MPI.LOCK_EXCLUSIVE : MPI.LOCK_SHARED, target, 0);
      }
      for (int zone = 0; zone < ZONES; zone++) {
        useZone(random.nextInt(w.size) == w.rank, target, zone * ZONE);
      }
      if (style == 3) {
        w.win.unlock(target);
      }
    }
    if (style == 0) {
      w.win.fence(0);
    } else if (style == 1) {
      w.win.complete();
      w.win.waitFor();
    } else {
      if (style == 2) {
        w.win.unlockAll();
      }
      w.settle();
    }
  }

  private void check(String when) throws MPIException {
    byte[] own = w.own.asSlice(0, ZONES * ZONE).toArray(JAVA_BYTE);
    assertThat(Arrays.mismatch(own, parts[w.rank])).as("the part after " + when).isEqualTo(-1);
    for (Result result : results) {
      assertThat(Arrays.mismatch(result.actual, result.expected))
          .as("a result of " + when)
          .isEqualTo(-1);
    }
    results.clear();
    w.world.barrier();
  }

  private void useZone(boolean mine, int target, int zone) throws MPIException {
    Element element = ELEMENTS.get(random.nextInt(ELEMENTS.size()));
    int start = zone + (random.nextInt(4) == 0 ? 1 : 0);
    int use = random.nextInt(4);
    for (int access = 0; access < (use < 2 ? 1 : 5); access++) {
      int values = random.nextBoolean() ? 1 + random.nextInt(4) : 1 + random.nextInt(2500);
      access(mine, use, element, values, target, start + element.width * random.nextInt(3));
    }
  }

  private void access(boolean mine, int use, Element element, int values, int target, int start)
      throws MPIException {
    Layout there = layout(element, values);
    Layout here = layout(element, values);
    Layout back = layout(element, values);
    Operation operation = OPERATIONS.get(use == 0 ? 7 : use == 1 ? 8 : random.nextInt(9));
    boolean fetches = use != 0 && (operation.op == MPI.NO_OP || random.nextBoolean());
    byte[] operands = new byte[here.span];
    byte[] actual = new byte[back.span];
    random.nextBytes(operands);
    Arrays.fill(actual, (byte) 0x5A);
    byte[] expected = actual.clone();
    int width = element.width;
    for (int i = 0; i < values; i++) {
      long former = read(parts[target], start + there.offsets[i], width);
      long operand = read(operands, here.offsets[i], width);
      long combined = operation.onOperandAndValue.applyAsLong(operand, former);
      write(parts[target], start + there.offsets[i], width, combined);
      if (fetches) {
        write(expected, back.offsets[i], width, former);
      }
    }
    if (!mine) {
      return;
    }
    results.add(new Result(actual, expected));
    long at = w.at(target, start);
    if (use == 0) {
      w.win.put(operands, here.count, here.type, target, at, there.count, there.type);
    } else if (use == 1) {
      w.win.get(actual, back.count, back.type, target, at, there.count, there.type);
    } else if (fetches) {
      w.win.getAccumulate(
          operands,
          here.count,
          here.type,
          actual,
          back.count,
          back.type,
          target,
          at,
          there.count,
          there.type,
          operation.op);
    } else {
      w.win.accumulate(
          operands, here.count, here.type, target, at, there.count, there.type, operation.op);
    }
  }

  private Layout layout(Element element, int values) throws MPIException {
    int shape = random.nextInt(4);
    int stride = shape == 0 ? 1 : 1 + random.nextInt(3);
    int[] indexes = IntStream.range(0, values).map(i -> i * stride).toArray();
    Datatype type = element.type;
    if (shape == 1) {
      type = Datatype.createVector(values, 1, stride, type);
    } else if (shape == 2) {
      type = Datatype.createResized(type, 0, stride * element.width);
    } else if (shape == 3) {
      for (int i = 0; i < values; i++) {
        indexes[i] = (values - 1 - i) * stride + random.nextInt(stride);
      }
      int[] lengths = new int[values];
      Arrays.fill(lengths, 1);
      type = Datatype.createIndexed(lengths, indexes, type);
    }
    type.commit();
    int[] offsets = Arrays.stream(indexes).map(i -> i * element.width).toArray();
    return new Layout(shape % 2 == 0 ? values : 1, type, offsets, values * stride * element.width);
  }

  private static long read(byte[] memory, int at, int width) {
    ByteBuffer bytes = ByteBuffer.wrap(memory).order(ByteOrder.nativeOrder());
    return width == 2 ? bytes.getShort(at) : width == 4 ? bytes.getInt(at) : bytes.getLong(at);
  }

  private static void write(byte[] memory, int at, int width, long value) {
    ByteBuffer bytes = ByteBuffer.wrap(memory).order(ByteOrder.nativeOrder());
    switch (width) {
      case 2 -> bytes.putShort(at, (short) value);
      case 4 -> bytes.putInt(at, (int) value);
      default -> bytes.putLong(at, value);
    }
  }
}
