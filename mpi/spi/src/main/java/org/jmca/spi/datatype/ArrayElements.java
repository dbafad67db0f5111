package org.jmca.spi.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Whole elements of a primitive array of any kind.
 *
 * <p>Each kind has a call of its own, so that the compiler sees an exact array type and a constant
 * layout there. Wrapping the array in a segment instead would allocate, and would slow down every
 * other segment access in the JVM by spoiling its type profile.
 */
@SuppressWarnings("IfChainToSwitch") // a pattern switch costs start-up time and inlines badly
final class ArrayElements {
  private ArrayElements() {}

  /** The binary logarithm of an element's bytes, or -1 for what is no primitive array. */
  static int shift(Object array) {
    if (array instanceof double[] || array instanceof long[]) {
      return 3;
    }
    if (array instanceof int[] || array instanceof float[]) {
      return 2;
    }
    if (array instanceof byte[] || array instanceof boolean[]) {
      return 0;
    }
    return array instanceof short[] || array instanceof char[] ? 1 : -1;
  }

  /** The index of the element that holds a byte. Offsets beyond any array stay out of bounds. */
  static int index(long offset, int shift) {
    long index = offset >> shift;
    return index == (int) index ? (int) index : -1;
  }

  static void write(Object array, int index, MemorySegment to, long at, int count) {
    if (array instanceof double[] values) {
      MemorySegment.copy(values, index, to, JAVA_DOUBLE_UNALIGNED, at, count);
    } else if (array instanceof int[] values) {
      MemorySegment.copy(values, index, to, JAVA_INT_UNALIGNED, at, count);
    } else if (array instanceof byte[] values) {
      MemorySegment.copy(values, index, to, JAVA_BYTE, at, count);
    } else if (array instanceof long[] values) {
      MemorySegment.copy(values, index, to, JAVA_LONG_UNALIGNED, at, count);
    } else if (array instanceof float[] values) {
      MemorySegment.copy(values, index, to, JAVA_FLOAT_UNALIGNED, at, count);
    } else if (array instanceof short[] values) {
      MemorySegment.copy(values, index, to, JAVA_SHORT_UNALIGNED, at, count);
    } else if (array instanceof char[] values) {
      MemorySegment.copy(values, index, to, JAVA_CHAR_UNALIGNED, at, count);
    } else {
      boolean[] values = (boolean[]) array;
      for (int i = 0; i < count; i++) {
        to.set(JAVA_BYTE, at + i, values[index + i] ? (byte) 1 : 0);
      }
    }
  }

  static void read(MemorySegment from, long at, Object array, int index, int count) {
    if (array instanceof double[] values) {
      MemorySegment.copy(from, JAVA_DOUBLE_UNALIGNED, at, values, index, count);
    } else if (array instanceof int[] values) {
      MemorySegment.copy(from, JAVA_INT_UNALIGNED, at, values, index, count);
    } else if (array instanceof byte[] values) {
      MemorySegment.copy(from, JAVA_BYTE, at, values, index, count);
    } else if (array instanceof long[] values) {
      MemorySegment.copy(from, JAVA_LONG_UNALIGNED, at, values, index, count);
    } else if (array instanceof float[] values) {
      MemorySegment.copy(from, JAVA_FLOAT_UNALIGNED, at, values, index, count);
    } else if (array instanceof short[] values) {
      MemorySegment.copy(from, JAVA_SHORT_UNALIGNED, at, values, index, count);
    } else if (array instanceof char[] values) {
      MemorySegment.copy(from, JAVA_CHAR_UNALIGNED, at, values, index, count);
    } else {
      boolean[] values = (boolean[]) array;
      for (int i = 0; i < count; i++) {
        values[index + i] = from.get(JAVA_BYTE, at + i) != 0;
      }
    }
  }

  /** An element's raw bits, in the low end of the result. */
  static long bits(Object array, int index) {
    if (array instanceof double[] values) {
      return Double.doubleToRawLongBits(values[index]);
    }
    if (array instanceof int[] values) {
      return values[index];
    }
    if (array instanceof byte[] values) {
      return values[index];
    }
    if (array instanceof long[] values) {
      return values[index];
    }
    if (array instanceof float[] values) {
      return Float.floatToRawIntBits(values[index]);
    }
    if (array instanceof short[] values) {
      return values[index];
    }
    if (array instanceof char[] values) {
      return values[index];
    }
    return ((boolean[]) array)[index] ? 1 : 0;
  }

  static void setBits(Object array, int index, long bits) {
    if (array instanceof double[] values) {
      values[index] = Double.longBitsToDouble(bits);
    } else if (array instanceof int[] values) {
      values[index] = (int) bits;
    } else if (array instanceof byte[] values) {
      values[index] = (byte) bits;
    } else if (array instanceof long[] values) {
      values[index] = bits;
    } else if (array instanceof float[] values) {
      values[index] = Float.intBitsToFloat((int) bits);
    } else if (array instanceof short[] values) {
      values[index] = (short) bits;
    } else if (array instanceof char[] values) {
      values[index] = (char) bits;
    } else {
      ((boolean[]) array)[index] = (byte) bits != 0;
    }
  }
}
