package org.jmca.spi.datatype;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static org.jmca.spi.datatype.ArrayElements.index;

import java.lang.foreign.MemorySegment;

/** Copies equal runs of bytes that lie at equal distances. */
final class Strided {
  private Strided() {}

  static void copy(
      Object from,
      long fromAt,
      long fromStride,
      Object to,
      long toAt,
      long toStride,
      long length,
      long count) {
    if (count == 1) {
      Memory.copy(from, fromAt, to, toAt, length);
    } else if (length == Long.BYTES) {
      copyWords(from, fromAt, fromStride, to, toAt, toStride, count);
    } else if (length == Integer.BYTES) {
      for (long i = 0; i < count; i++) {
        Memory.putInt(to, toAt + i * toStride, Memory.getInt(from, fromAt + i * fromStride));
      }
    } else {
      for (long i = 0; i < count; i++) {
        Memory.copy(from, fromAt + i * fromStride, to, toAt + i * toStride, length);
      }
    }
  }

  // A matrix column misses the cache at every element. Only a loop this tight keeps enough of
  // those misses in flight at once.
  private static void copyWords(
      Object from, long fromAt, long fromStride, Object to, long toAt, long toStride, long count) {
    if (from instanceof double[] values
        && to instanceof MemorySegment segment
        && toStride == Long.BYTES
        && areElements(fromAt, fromStride, count)) {
      gather(values, index(fromAt, 3), (int) (fromStride >> 3), segment, toAt, (int) count);
    } else if (to instanceof double[] values
        && from instanceof MemorySegment segment
        && fromStride == Long.BYTES
        && areElements(toAt, toStride, count)) {
      scatter(segment, fromAt, values, index(toAt, 3), (int) (toStride >> 3), (int) count);
    } else {
      for (long i = 0; i < count; i++) {
        Memory.putLong(to, toAt + i * toStride, Memory.getLong(from, fromAt + i * fromStride));
      }
    }
  }

  private static boolean areElements(long at, long stride, long count) {
    return ((at | stride) & 7) == 0 && stride == (int) stride && count == (int) count;
  }

  private static void gather(double[] from, int first, int step, MemorySegment to, long at, int n) {
    for (int i = 0, index = first; i < n; i++, index += step) {
      to.set(JAVA_DOUBLE_UNALIGNED, at + (long) i * Double.BYTES, from[index]);
    }
  }

  private static void scatter(
      MemorySegment from, long at, double[] to, int first, int step, int n) {
    for (int i = 0, index = first; i < n; i++, index += step) {
      to[index] = from.get(JAVA_DOUBLE_UNALIGNED, at + (long) i * Double.BYTES);
    }
  }
}
