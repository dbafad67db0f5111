package org.jmca.spi.op;

import java.lang.reflect.Array;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.Primitive;

/**
 * Brings operands of any kind into the only shape whose loops the compiler vectorises: two arrays
 * of the values' own type, read at the same index. What is not in that shape is copied there a
 * chunk at a time.
 */
final class Operands {
  /** Two chunks fit the first-level cache. */
  private static final int CHUNK = 8192;

  /** A thread's two chunks for each kind. Only JDK objects, so that no class loader is pinned. */
  private static final ThreadLocal<Object[]> CHUNKS = new ThreadLocal<>();

  private Operands() {}

  static void reduce(
      Predefined op, Primitive kind, Object in, long inAt, Object inOut, long at, long bytes) {
    Class<?> arrayType = arrayType(kind);
    int shift = Integer.numberOfTrailingZeros(kind.width());
    boolean inPlace = inOut.getClass() == arrayType && (at & (kind.width() - 1)) == 0;
    if (inPlace && in.getClass() == arrayType && inAt == at) {
      loop(
          op,
          kind,
          in,
          inOut,
          Math.toIntExact(at >> shift),
          Math.toIntExact((at + bytes) >> shift));
      return;
    }
    if (inPlace
        && op == Predefined.SUM
        && inOut instanceof double[] sums
        && DoubleSums.add(in, inAt, sums, Math.toIntExact(at >> 3), Math.toIntExact(bytes >> 3))) {
      return;
    }
    Object left = chunk(kind, 0);
    if (inPlace && at + bytes <= CHUNK) {
      Memory.copy(in, inAt, left, at, bytes);
      loop(op, kind, left, inOut, (int) at >> shift, (int) (at + bytes) >> shift);
      return;
    }
    Object right = chunk(kind, 1);
    for (long done = 0; done < bytes; done += CHUNK) {
      int piece = (int) Math.min(CHUNK, bytes - done);
      Memory.copy(in, inAt + done, left, 0, piece);
      Memory.copy(inOut, at + done, right, 0, piece);
      loop(op, kind, left, right, 0, piece >> shift);
      Memory.copy(right, 0, inOut, at + done, piece);
    }
  }

  private static Object chunk(Primitive kind, int side) {
    Object[] chunks = CHUNKS.get();
    if (chunks == null) {
      chunks = new Object[2 * Primitive.values().length];
      CHUNKS.set(chunks);
    }
    int slot = 2 * kind.ordinal() + side;
    if (chunks[slot] == null) {
      chunks[slot] = Array.newInstance(arrayType(kind).componentType(), CHUNK / kind.width());
    }
    return chunks[slot];
  }

  private static Class<?> arrayType(Primitive kind) {
    return switch (kind) {
      case BYTE, SIGNED_BYTE, PACKED, BOOLEAN -> byte[].class;
      case CHAR -> char[].class;
      case SHORT -> short[].class;
      case INT -> int[].class;
      case LONG -> long[].class;
      case FLOAT, FLOAT_COMPLEX -> float[].class;
      case DOUBLE, DOUBLE_COMPLEX -> double[].class;
    };
  }

  private static void loop(Predefined op, Primitive kind, Object a, Object b, int from, int to) {
    switch (kind) {
      case BYTE, PACKED, BOOLEAN -> NarrowLoops.unsigned(op, (byte[]) a, (byte[]) b, from, to);
      case SIGNED_BYTE -> NarrowLoops.reduce(op, (byte[]) a, (byte[]) b, from, to);
      case CHAR -> NarrowLoops.reduce(op, (char[]) a, (char[]) b, from, to);
      case SHORT -> NarrowLoops.reduce(op, (short[]) a, (short[]) b, from, to);
      case INT -> IntegerLoops.reduce(op, (int[]) a, (int[]) b, from, to);
      case LONG -> IntegerLoops.reduce(op, (long[]) a, (long[]) b, from, to);
      case FLOAT -> FloatingLoops.reduce(op, (float[]) a, (float[]) b, from, to);
      case DOUBLE -> FloatingLoops.reduce(op, (double[]) a, (double[]) b, from, to);
      case FLOAT_COMPLEX -> FloatingLoops.complex(op, (float[]) a, (float[]) b, from, to);
      case DOUBLE_COMPLEX -> FloatingLoops.complex(op, (double[]) a, (double[]) b, from, to);
    }
  }
}
