package org.jmca.spi.datatype;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.jmca.spi.datatype.ArrayElements.index;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** What {@link Memory} does to arrays and segments, by the JDK's own checked means. */
@SuppressWarnings("IfChainToSwitch") // a pattern switch costs start-up time and inlines badly
final class CheckedMemory {
  /** Up to here, moving words beats the fixed cost of a bulk copy. */
  private static final int SMALL = 32;

  private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;
  private static final VarHandle LONG_IN_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
  private static final VarHandle INT_IN_BYTES =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

  private CheckedMemory() {}

  /** Copies from user memory to a segment that does not overlap it. */
  static void toSegment(Object base, long offset, MemorySegment to, long toOffset, long bytes) {
    if (bytes == Long.BYTES) {
      to.set(JAVA_LONG_UNALIGNED, toOffset, getLong(base, offset));
    } else if (bytes <= SMALL) {
      smallToSegment(base, offset, to, toOffset, (int) bytes);
    } else {
      bulkToSegment(base, offset, to, toOffset, bytes);
    }
  }

  /** Copies from a segment to user memory that does not overlap it. */
  static void fromSegment(
      MemorySegment from, long fromOffset, Object base, long offset, long bytes) {
    if (bytes == Long.BYTES) {
      putLong(base, offset, from.get(JAVA_LONG_UNALIGNED, fromOffset));
    } else if (bytes <= SMALL) {
      smallFromSegment(from, fromOffset, base, offset, (int) bytes);
    } else {
      bulkFromSegment(from, fromOffset, base, offset, bytes);
    }
  }

  /** Copies between two pieces of user memory, which are the same piece or do not overlap. */
  static void copy(Object from, long fromOffset, Object to, long toOffset, long bytes) {
    if (from instanceof Rows rows) {
      rows.copyTo(fromOffset, to, toOffset, bytes);
    } else if (to instanceof Rows rows) {
      rows.copyFrom(from, fromOffset, toOffset, bytes);
    } else if (bytes == Long.BYTES) {
      putLong(to, toOffset, getLong(from, fromOffset));
    } else if (to instanceof MemorySegment segment) {
      toSegment(from, fromOffset, segment, toOffset, bytes);
    } else if (from instanceof MemorySegment segment) {
      fromSegment(segment, fromOffset, to, toOffset, bytes);
    } else if (bytes > 0) {
      betweenArrays(from, fromOffset, to, toOffset, bytes);
    }
  }

  static long getLong(Object base, long offset) {
    if (base instanceof double[] values && (offset & 7) == 0) {
      return Double.doubleToRawLongBits(values[index(offset, 3)]);
    }
    if (base instanceof long[] values && (offset & 7) == 0) {
      return values[index(offset, 3)];
    }
    if (base instanceof byte[] values) {
      return (long) LONG_IN_BYTES.get(values, index(offset, 0));
    }
    if (base instanceof MemorySegment segment) {
      return segment.get(JAVA_LONG_UNALIGNED, offset);
    }
    long first = Integer.toUnsignedLong(getInt(base, offset));
    long second = Integer.toUnsignedLong(getInt(base, offset + 4));
    return LITTLE_ENDIAN ? second << 32 | first : first << 32 | second;
  }

  static void putLong(Object base, long offset, long value) {
    if (base instanceof double[] values && (offset & 7) == 0) {
      values[index(offset, 3)] = Double.longBitsToDouble(value);
    } else if (base instanceof long[] values && (offset & 7) == 0) {
      values[index(offset, 3)] = value;
    } else if (base instanceof byte[] values) {
      LONG_IN_BYTES.set(values, index(offset, 0), value);
    } else if (base instanceof MemorySegment segment) {
      segment.set(JAVA_LONG_UNALIGNED, offset, value);
    } else {
      putInt(base, offset, (int) (LITTLE_ENDIAN ? value : value >> 32));
      putInt(base, offset + 4, (int) (LITTLE_ENDIAN ? value >> 32 : value));
    }
  }

  static int getInt(Object base, long offset) {
    if (base instanceof int[] values && (offset & 3) == 0) {
      return values[index(offset, 2)];
    }
    if (base instanceof float[] values && (offset & 3) == 0) {
      return Float.floatToRawIntBits(values[index(offset, 2)]);
    }
    if (base instanceof byte[] values) {
      return (int) INT_IN_BYTES.get(values, index(offset, 0));
    }
    if (base instanceof MemorySegment segment) {
      return segment.get(JAVA_INT_UNALIGNED, offset);
    }
    int value = 0;
    for (int i = 0; i < Integer.BYTES; i++) {
      value |= Byte.toUnsignedInt(getByte(base, offset + i)) << bitOf(i, 2);
    }
    return value;
  }

  static void putInt(Object base, long offset, int value) {
    if (base instanceof int[] values && (offset & 3) == 0) {
      values[index(offset, 2)] = value;
    } else if (base instanceof float[] values && (offset & 3) == 0) {
      values[index(offset, 2)] = Float.intBitsToFloat(value);
    } else if (base instanceof byte[] values) {
      INT_IN_BYTES.set(values, index(offset, 0), value);
    } else if (base instanceof MemorySegment segment) {
      segment.set(JAVA_INT_UNALIGNED, offset, value);
    } else {
      for (int i = 0; i < Integer.BYTES; i++) {
        putByte(base, offset + i, (byte) (value >> bitOf(i, 2)));
      }
    }
  }

  static byte getByte(Object base, long offset) {
    int shift = ArrayElements.shift(base);
    if (shift < 0) {
      return base instanceof Rows rows
          ? rows.getByte(offset)
          : ((MemorySegment) base).get(JAVA_BYTE, offset);
    }
    return (byte) (ArrayElements.bits(base, index(offset, shift)) >> bitOf(offset, shift));
  }

  /** Stores one byte; in an array of wider elements, that rewrites the element around it. */
  static void putByte(Object base, long offset, byte value) {
    if (base instanceof Rows rows) {
      rows.putByte(offset, value);
      return;
    }
    int shift = ArrayElements.shift(base);
    if (shift < 0) {
      ((MemorySegment) base).set(JAVA_BYTE, offset, value);
      return;
    }
    int index = index(offset, shift);
    int bit = bitOf(offset, shift);
    long others = ArrayElements.bits(base, index) & ~(0xFFL << bit);
    ArrayElements.setBits(base, index, others | Byte.toUnsignedLong(value) << bit);
  }

  /** Where the byte at an offset lies among the bits of its element of 2^shift bytes. */
  private static int bitOf(long offset, int shift) {
    return (int) ((LITTLE_ENDIAN ? offset : ~offset) & ((1 << shift) - 1)) * Byte.SIZE;
  }

  private static void smallToSegment(Object base, long offset, MemorySegment to, long at, int n) {
    int done = 0;
    for (; done + Long.BYTES <= n; done += Long.BYTES) {
      to.set(JAVA_LONG_UNALIGNED, at + done, getLong(base, offset + done));
    }
    if (done + Integer.BYTES <= n) {
      to.set(JAVA_INT_UNALIGNED, at + done, getInt(base, offset + done));
      done += Integer.BYTES;
    }
    byteByByte(base, offset + done, to, at + done, n - done);
  }

  private static void smallFromSegment(
      MemorySegment from, long at, Object base, long offset, int n) {
    int done = 0;
    for (; done + Long.BYTES <= n; done += Long.BYTES) {
      putLong(base, offset + done, from.get(JAVA_LONG_UNALIGNED, at + done));
    }
    if (done + Integer.BYTES <= n) {
      putInt(base, offset + done, from.get(JAVA_INT_UNALIGNED, at + done));
      done += Integer.BYTES;
    }
    byteByByte(from, at + done, base, offset + done, n - done);
  }

  private static void bulkToSegment(Object base, long offset, MemorySegment to, long at, long n) {
    int shift = ArrayElements.shift(base);
    if (shift < 0) {
      MemorySegment.copy((MemorySegment) base, offset, to, at, n);
      return;
    }
    int head = (int) -offset & ((1 << shift) - 1);
    int elements = index(n - head, shift);
    long done = head + ((long) elements << shift);
    ArrayElements.write(base, index(offset + head, shift), to, at + head, elements);
    byteByByte(base, offset, to, at, head);
    byteByByte(base, offset + done, to, at + done, (int) (n - done));
  }

  private static void bulkFromSegment(
      MemorySegment from, long at, Object base, long offset, long n) {
    int shift = ArrayElements.shift(base);
    if (shift < 0) {
      MemorySegment.copy(from, at, (MemorySegment) base, offset, n);
      return;
    }
    int head = (int) -offset & ((1 << shift) - 1);
    int elements = index(n - head, shift);
    long done = head + ((long) elements << shift);
    ArrayElements.read(from, at + head, base, index(offset + head, shift), elements);
    byteByByte(from, at, base, offset, head);
    byteByByte(from, at + done, base, offset + done, (int) (n - done));
  }

  private static void betweenArrays(Object from, long fromAt, Object to, long toAt, long n) {
    int shift = ArrayElements.shift(from);
    if (from.getClass() == to.getClass() && ((fromAt | toAt | n) & ((1 << shift) - 1)) == 0) {
      System.arraycopy(from, index(fromAt, shift), to, index(toAt, shift), index(n, shift));
    } else if (n == Integer.BYTES) {
      putInt(to, toAt, getInt(from, fromAt));
    } else {
      MemorySegment staging = Staging.segment();
      for (long done = 0; done < n; done += Staging.BYTES) {
        long piece = Math.min(Staging.BYTES, n - done);
        toSegment(from, fromAt + done, staging, 0, piece);
        fromSegment(staging, 0, to, toAt + done, piece);
      }
    }
  }

  private static void byteByByte(Object from, long fromAt, Object to, long toAt, int n) {
    for (int i = 0; i < n; i++) {
      putByte(to, toAt + i, getByte(from, fromAt + i));
    }
  }
}
