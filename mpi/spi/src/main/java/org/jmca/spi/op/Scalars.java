package org.jmca.spi.op;

import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.Primitive;

/**
 * Reduces a few wide numbers where they lie. That is quicker than copying them, and it keeps short
 * trips out of the long loops' profiles: the compiler does not vectorise a loop that it saw short.
 */
final class Scalars {
  private static final int MOST_BYTES = 128;

  private Scalars() {}

  /** Returns false, having done nothing, for operands that the long loops should take. */
  static boolean reduce(
      Predefined op, Primitive kind, Object in, long inAt, Object out, long at, long bytes) {
    if (bytes > MOST_BYTES || kind.size() != kind.width() || kind.size() < Integer.BYTES) {
      return false;
    }
    for (int i = 0; i < (int) bytes; i += kind.size()) {
      if (kind.size() == Long.BYTES) {
        long a = Memory.getLong(in, inAt + i);
        long b = Memory.getLong(out, at + i);
        Memory.putLong(out, at + i, kind == Primitive.LONG ? integer(op, a, b) : doubles(op, a, b));
      } else {
        int a = Memory.getInt(in, inAt + i);
        int b = Memory.getInt(out, at + i);
        Memory.putInt(
            out, at + i, kind == Primitive.INT ? (int) integer(op, a, b) : floats(op, a, b));
      }
    }
    return true;
  }

  static long combine(Predefined op, Primitive kind, long a, long b) {
    return switch (kind) {
      case INT -> (int) integer(op, a, b);
      case LONG -> integer(op, a, b);
      case FLOAT -> floats(op, (int) a, (int) b);
      case DOUBLE -> doubles(op, a, b);
      default -> throw new IllegalArgumentException(kind + " is not a number of 4 or 8 bytes");
    };
  }

  private static long integer(Predefined op, long a, long b) {
    return switch (op) {
      case MAX -> Math.max(a, b);
      case MIN -> Math.min(a, b);
      case SUM -> a + b;
      case PROD -> a * b;
      case BAND -> a & b;
      case BOR -> a | b;
      case BXOR -> a ^ b;
      default -> op.truth(a != 0, b != 0);
    };
  }

  private static long doubles(Predefined op, long a, long b) {
    return Double.doubleToRawLongBits(
        real(op, Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
  }

  /** A double has over twice a float's digits, so rounding through it gives the same float. */
  private static int floats(Predefined op, int a, int b) {
    return Float.floatToRawIntBits(
        (float) real(op, Float.intBitsToFloat(a), Float.intBitsToFloat(b)));
  }

  private static double real(Predefined op, double a, double b) {
    return switch (op) {
      case MAX -> Math.max(a, b);
      case MIN -> Math.min(a, b);
      case SUM -> a + b;
      default -> a * b;
    };
  }
}
