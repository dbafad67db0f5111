package org.jmca.spi.op;

import java.nio.ByteOrder;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.TypeMap;

/** MINLOC and MAXLOC, on pairs of a value and an index. */
final class Locations {
  private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;

  private Locations() {}

  static void reduce(
      boolean max, Object in, long inAt, Object inOut, long inOutAt, long count, TypeMap type) {
    Primitive alike = type.primitive();
    Primitive value = alike == null ? valueBeforeInt(type) : alike;
    Primitive index = alike == null ? Primitive.INT : alike;
    int indexAt = Math.max(value.size(), index.size());
    for (long i = 0; i < count; i++) {
      long a = inAt + i * type.extent();
      long b = inOutAt + i * type.extent();
      int order = compare(value, in, a, inOut, b, max);
      if (order > 0
          || (order == 0 && compare(index, in, a + indexAt, inOut, b + indexAt, false) > 0)) {
        Memory.copy(in, a, inOut, b, value.size());
        Memory.copy(in, a + indexAt, inOut, b + indexAt, index.size());
      }
    }
  }

  private static Primitive valueBeforeInt(TypeMap type) {
    if (type == TypeMap.DOUBLE_INT) {
      return Primitive.DOUBLE;
    }
    if (type == TypeMap.FLOAT_INT) {
      return Primitive.FLOAT;
    }
    return type == TypeMap.LONG_INT ? Primitive.LONG : Primitive.SHORT;
  }

  /** Positive if the first number wins, 0 for a tie. As with MAX and MIN, a NaN always wins. */
  private static int compare(Primitive kind, Object a, long aAt, Object b, long bAt, boolean max) {
    if (kind == Primitive.DOUBLE || kind == Primitive.FLOAT) {
      double x = real(kind, a, aAt);
      double y = real(kind, b, bAt);
      return x == y ? 0 : Double.compare(max ? x : -x, max ? y : -y);
    }
    int order = Long.compare(integer(kind, a, aAt), integer(kind, b, bAt));
    return max ? order : -order;
  }

  private static double real(Primitive kind, Object base, long at) {
    return kind == Primitive.DOUBLE
        ? Double.longBitsToDouble(Memory.getLong(base, at))
        : Float.intBitsToFloat(Memory.getInt(base, at));
  }

  private static long integer(Primitive kind, Object base, long at) {
    if (kind == Primitive.SHORT) {
      byte high = Memory.getByte(base, LITTLE_ENDIAN ? at + 1 : at);
      byte low = Memory.getByte(base, LITTLE_ENDIAN ? at : at + 1);
      return (long) high << Byte.SIZE | Byte.toUnsignedLong(low);
    }
    return kind == Primitive.LONG ? Memory.getLong(base, at) : Memory.getInt(base, at);
  }
}
