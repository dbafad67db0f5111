package org.jmca.spi.op;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.MemoryKind;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.datatype.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PredefinedTest {
  private static final String INTEGER = "MAX MIN SUM PROD LAND BAND LOR BOR LXOR BXOR";
  private static final String PAIR = "MINLOC MAXLOC";

  /** Every operation on every type, on all kinds of memory, against one value at a time. */
  @ParameterizedTest
  @CsvSource({
    "BYTE, BYTE,," + INTEGER,
    "SIGNED_BYTE, SIGNED_BYTE,," + INTEGER,
    "BOOLEAN, BOOLEAN,," + INTEGER,
    "CHAR, CHAR,," + INTEGER,
    "SHORT, SHORT,," + INTEGER,
    "INT, INT,," + INTEGER,
    "LONG, LONG,," + INTEGER,
    "FLOAT, FLOAT,, MAX MIN SUM PROD",
    "DOUBLE, DOUBLE,, MAX MIN SUM PROD",
    "FLOAT_COMPLEX, FLOAT, FLOAT, SUM PROD",
    "DOUBLE_COMPLEX, DOUBLE, DOUBLE, SUM PROD",
    "PACKED, PACKED,, ''",
    "SHORT_INT, SHORT, INT," + PAIR,
    "LONG_INT, LONG, INT," + PAIR,
    "FLOAT_INT, FLOAT, INT," + PAIR,
    "DOUBLE_INT, DOUBLE, INT," + PAIR,
    "SHORT2, SHORT, SHORT," + PAIR,
    "INT2, INT, INT," + PAIR,
    "LONG2, LONG, LONG," + PAIR,
    "FLOAT2, FLOAT, FLOAT," + PAIR,
    "DOUBLE2, DOUBLE, DOUBLE," + PAIR,
  })
  void matchesTheModel(String name, Primitive first, Primitive second, String defined)
      throws ReflectiveOperationException {
    TypeMap type = (TypeMap) TypeMap.class.getField(name).get(null);
    Random random = new Random(name.hashCode());
    for (Predefined op : Predefined.values()) {
      if (Arrays.asList(defined.split(" ", -1)).contains(op.name())) {
        op.check(type);
        for (MemoryKind kind : MemoryKind.values()) {
          for (int count : new int[] {0, 1, 15, 37, (int) (9000 / type.extent())}) {
            compare(op, type, first, second, kind, count, random);
          }
        }
      } else {
        assertThatThrownBy(() -> op.check(type))
            .isInstanceOf(MpiError.class)
            .hasMessageContainingAll("MPI_ERR_OP", op.name());
      }
    }
  }

  @Test
  void logicalOperationsWorkOnBooleanArrays() {
    boolean[] in = {false, false, true, true};
    boolean[] out = {false, true, false, true};

    Predefined.LXOR.apply(in, 0, out, 0, 4, TypeMap.BOOLEAN);

    assertThat(out).containsExactly(false, true, true, false);
  }

  @Test
  void aNanWinsFromEitherSide() {
    for (Predefined op : List.of(Predefined.MAX, Predefined.MIN)) {
      double[] out = {1, Double.NaN};
      op.apply(new double[] {Double.NaN, 1}, 0, out, 0, 2, TypeMap.DOUBLE);
      assertThat(out).containsExactly(Double.NaN, Double.NaN);
    }
    for (Predefined op : List.of(Predefined.MAXLOC, Predefined.MINLOC)) {
      double[] out = {1, 7, Double.NaN, 8};
      op.apply(new double[] {Double.NaN, 8, 1, 7}, 0, out, 0, 2, TypeMap.DOUBLE2);
      assertThat(out).containsExactly(Double.NaN, 8, Double.NaN, 8);
    }
  }

  @Test
  void onlyReplaceAndNoOpTakeDerivedTypes() {
    TypeMap ends = Types.vector(2, 1, 2, TypeMap.INT);
    int[] out = {7, 8, 9};

    Predefined.REPLACE.apply(new int[] {1, 2, 3}, 0, out, 0, 1, ends);
    Predefined.NO_OP.apply(new int[3], 0, out, 0, 1, ends);

    assertThat(out).containsExactly(1, 8, 3);
    assertThatThrownBy(() -> Predefined.SUM.check(Types.contiguous(1, TypeMap.INT)))
        .hasMessageContainingAll("MPI_ERR_OP", "derived");
  }

  private static void compare(
      Predefined op,
      TypeMap type,
      Primitive first,
      Primitive second,
      MemoryKind kind,
      int count,
      Random random) {
    int extent = (int) type.extent();
    int secondAt = second == null ? 0 : Math.max(first.size(), second.size());
    int outAt = random.nextBoolean() ? 8 * random.nextInt(3) : random.nextInt(17);
    int inAt = random.nextBoolean() ? outAt : random.nextInt(17);
    byte[] inBytes = MemoryKind.noise(random, inAt + count * extent);
    byte[] outBytes = MemoryKind.noise(random, outAt + count * extent);
    ByteBuffer a = ByteBuffer.wrap(inBytes).order(ByteOrder.nativeOrder());
    ByteBuffer b = ByteBuffer.wrap(outBytes).order(ByteOrder.nativeOrder());
    for (int at = 0; at < count * extent; at += extent) {
      put(a, inAt + at, first, sample(random));
      put(b, outAt + at, first, sample(random));
      if (second != null) {
        put(a, inAt + at + secondAt, second, sample(random));
        put(b, outAt + at + secondAt, second, sample(random));
      }
    }
    Object in = (random.nextBoolean() ? kind : MemoryKind.any(random)).holding(inBytes);
    Object out = kind.holding(outBytes);

    op.apply(in, inAt, out, outAt, count, type);

    for (int at = 0; at < count * extent; at += extent) {
      double x = get(a, inAt + at, first);
      double y = get(b, outAt + at, first);
      if (second == null) {
        put(b, outAt + at, first, scalar(op, x, y));
      } else {
        double i = get(a, inAt + at + secondAt, second);
        double j = get(b, outAt + at + secondAt, second);
        double[] result = pair(op, x, i, y, j);
        put(b, outAt + at, first, result[0]);
        put(b, outAt + at + secondAt, second, result[1]);
      }
    }
    assertArrayEquals(outBytes, MemoryKind.contents(out), op + " on " + count + " in " + kind);
    assertArrayEquals(inBytes, MemoryKind.contents(in));
  }

  /** Often equal or zero; wide enough to wrap the narrow types, and exact as a float product. */
  private static double sample(Random random) {
    return random.nextBoolean() ? random.nextInt(-1, 2) : random.nextInt(-2000, 2000);
  }

  private static double scalar(Predefined op, double x, double y) {
    return switch (op) {
      case MAX -> x > y ? x : y;
      case MIN -> x < y ? x : y;
      case SUM -> x + y;
      case PROD -> x * y;
      case LAND -> x != 0 && y != 0 ? 1 : 0;
      case LOR -> x != 0 || y != 0 ? 1 : 0;
      case LXOR -> (x == 0) == (y == 0) ? 0 : 1;
      case BAND -> (int) x & (int) y;
      case BOR -> (int) x | (int) y;
      default -> (int) x ^ (int) y;
    };
  }

  private static double[] pair(Predefined op, double x, double i, double y, double j) {
    if (op == Predefined.SUM || op == Predefined.PROD) {
      return op == Predefined.SUM
          ? new double[] {x + y, i + j}
          : new double[] {x * y - i * j, x * j + i * y};
    }
    if (x == y) {
      return new double[] {x, Math.min(i, j)};
    }
    return (x > y) == (op == Predefined.MAXLOC) ? new double[] {x, i} : new double[] {y, j};
  }

  private static double get(ByteBuffer buffer, int at, Primitive kind) {
    return switch (kind) {
      case SIGNED_BYTE -> buffer.get(at);
      case CHAR -> buffer.getChar(at);
      case SHORT -> buffer.getShort(at);
      case INT -> buffer.getInt(at);
      case LONG -> (double) buffer.getLong(at);
      case FLOAT -> buffer.getFloat(at);
      case DOUBLE -> buffer.getDouble(at);
      default -> Byte.toUnsignedInt(buffer.get(at));
    };
  }

  private static void put(ByteBuffer buffer, int at, Primitive kind, double value) {
    switch (kind) {
      case CHAR, SHORT -> buffer.putShort(at, (short) (long) value);
      case INT -> buffer.putInt(at, (int) value);
      case LONG -> buffer.putLong(at, (long) value);
      case FLOAT -> buffer.putFloat(at, (float) value);
      case DOUBLE -> buffer.putDouble(at, value);
      default -> buffer.put(at, (byte) (long) value);
    }
  }
}
