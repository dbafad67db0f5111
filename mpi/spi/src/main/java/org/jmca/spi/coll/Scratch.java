package org.jmca.spi.coll;

import java.lang.ref.SoftReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.TypeMap;

/**
 * One schedule's scratch memory: arrays of the data's own kind, on which reductions are fastest.
 * Between calls they are held softly, so a warm call allocates nothing and a full heap gets them
 * back.
 */
final class Scratch {
  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  // Those in use come first. Their data keeps them reachable.
  private final List<SoftReference<Object>> arrays = new ArrayList<>();
  private int inUse;
  private long taken;
  private long peak;

  Object take(long bytes, TypeMap type) {
    if (bytes == 0) {
      return Blocks.NOTHING;
    }
    taken += bytes;
    peak = Math.max(peak, taken);
    Class<?> kind = kindFor(bytes, type);
    int spare = -1;
    for (int i = inUse; i < arrays.size(); i++) {
      Object array = arrays.get(i).get();
      if (array == null) {
        spare = i;
      } else if (array.getClass() == kind) {
        if (Memory.byteSize(array) >= bytes) {
          return claim(i, array);
        }
        spare = i;
      }
    }
    Object array = allocate(kind, bytes);
    if (spare < 0) {
      spare = arrays.size();
      arrays.add(new SoftReference<>(array));
    } else {
      arrays.set(spare, new SoftReference<>(array));
    }
    return claim(spare, array);
  }

  int inUse() {
    return inUse;
  }

  long taken() {
    return taken;
  }

  /** The most bytes in use at once since the last release. */
  long peak() {
    return peak;
  }

  /** Lets later steps reuse what was taken since {@link #inUse} and {@link #taken} were these. */
  void releaseTo(int arraysBefore, long bytesBefore) {
    inUse = arraysBefore;
    taken = bytesBefore;
  }

  void release() {
    releaseTo(0, 0);
    peak = 0;
  }

  private Object claim(int index, Object array) {
    arrays.set(index, arrays.set(inUse++, arrays.get(index)));
    return array;
  }

  private static Class<?> kindFor(long bytes, TypeMap type) {
    Primitive primitive = type.primitive();
    if (primitive == Primitive.DOUBLE || primitive == Primitive.DOUBLE_COMPLEX) {
      return double[].class;
    }
    if (primitive == Primitive.LONG || bytes > LONGEST_ARRAY) {
      return long[].class;
    }
    if (primitive == Primitive.FLOAT || primitive == Primitive.FLOAT_COMPLEX) {
      return float[].class;
    }
    return primitive == Primitive.INT ? int[].class : byte[].class;
  }

  private static Object allocate(Class<?> kind, long bytes) {
    int width = kind == byte[].class ? 1 : kind == int[].class || kind == float[].class ? 4 : 8;
    try {
      return Array.newInstance(kind.componentType(), Math.toIntExact(Math.ceilDiv(bytes, width)));
    } catch (OutOfMemoryError | ArithmeticException tooLong) {
      throw new MpiError(
          ErrorClass.NO_MEM,
          "the heap has no room for a collective's " + bytes + " bytes of scratch memory",
          tooLong);
    }
  }
}
