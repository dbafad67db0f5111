package org.jmca.osc.sm;

import static org.jmca.osc.sm.Layout.INT;
import static org.jmca.osc.sm.Layout.LONG;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/** The processor's atomic instructions, on aligned numbers of 4 or 8 bytes. */
final class Words {
  private Words() {}

  /** The kind of a predefined type that is one such number, or else null. */
  static @Nullable Primitive kind(@Nullable TypeMap element) {
    if (element == TypeMap.LONG) {
      return Primitive.LONG;
    }
    if (element == TypeMap.INT) {
      return Primitive.INT;
    }
    if (element == TypeMap.DOUBLE) {
      return Primitive.DOUBLE;
    }
    return element == TypeMap.FLOAT ? Primitive.FLOAT : null;
  }

  static boolean isAligned(Primitive kind, long at) {
    return (at & (kind.size() - 1)) == 0;
  }

  /** Updates one number, and stores its former value if there is a place for it. */
  static void update(
      Predefined op,
      Primitive kind,
      Object base,
      long offset,
      @Nullable Object result,
      long resultOffset,
      MemorySegment file,
      long at) {
    boolean reads = op == Predefined.NO_OP;
    if (kind.size() == Long.BYTES) {
      long former =
          reads
              ? (long) LONG.getVolatile(file, at)
              : updateLong(op, kind, Memory.getLong(base, offset), file, at);
      if (result != null) {
        Memory.putLong(result, resultOffset, former);
      }
    } else {
      int former =
          reads
              ? (int) INT.getVolatile(file, at)
              : updateInt(op, kind, Memory.getInt(base, offset), file, at);
      if (result != null) {
        Memory.putInt(result, resultOffset, former);
      }
    }
  }

  private static long updateLong(
      Predefined op, Primitive kind, long operand, MemorySegment file, long at) {
    if (op == Predefined.SUM && kind == Primitive.LONG) {
      return (long) LONG.getAndAdd(file, at, operand);
    }
    long former;
    do {
      former = (long) LONG.getVolatile(file, at);
    } while (!(boolean) LONG.compareAndSet(file, at, former, op.combine(kind, operand, former)));
    return former;
  }

  private static int updateInt(
      Predefined op, Primitive kind, int operand, MemorySegment file, long at) {
    if (op == Predefined.SUM && kind == Primitive.INT) {
      return (int) INT.getAndAdd(file, at, operand);
    }
    int former;
    do {
      former = (int) INT.getVolatile(file, at);
    } while (!(boolean)
        INT.compareAndSet(file, at, former, (int) op.combine(kind, operand, former)));
    return former;
  }
}
