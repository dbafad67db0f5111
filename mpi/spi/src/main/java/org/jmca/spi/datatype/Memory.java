package org.jmca.spi.datatype;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Copies bytes of user memory: a primitive array, a segment or {@link Rows}, at any byte offset. A
 * {@code boolean[]} reads as bytes of 0 and 1, and stores any other byte as true. A {@link
 * ModuleMemory} will do too, and so will a buffer that {@linkplain #plainSize is plain}.
 *
 * <p>Every access to user memory is checked against its bounds and its arena.
 */
@SuppressWarnings("IfChainToSwitch") // a pattern switch costs start-up time and inlines badly
public final class Memory {
  private Memory() {}

  /** The bytes in a primitive array or a segment. */
  public static long byteSize(Object base) {
    if (base instanceof Rows rows) {
      return rows.byteSize();
    }
    int shift = ArrayElements.shift(base);
    return shift < 0 ? ((MemorySegment) base).byteSize() : (long) Array.getLength(base) << shift;
  }

  /**
   * The bytes in a buffer that is <i>plain</i>, or else -1. Any thread can copy a plain buffer as
   * it is and at any time: no arena can close it, and it needs no translation by {@link
   * UserBuffers}.
   */
  public static long plainSize(@Nullable Object buffer, boolean written) {
    if (buffer instanceof double[] values) {
      return (long) values.length << 3;
    } else if (buffer instanceof int[] values) {
      return (long) values.length << 2;
    } else if (buffer instanceof byte[] values) {
      return values.length;
    } else if (buffer instanceof long[] values) {
      return (long) values.length << 3;
    } else if (buffer instanceof float[] values) {
      return (long) values.length << 2;
    }
    return rarerPlainSize(buffer, written);
  }

  /**
   * Whether a network may use these bytes for as long as somebody holds the segment. That goes for
   * direct buffers and automatic arenas. A global scope may be a view of memory that is about to be
   * freed, and a file may be cut short.
   */
  public static boolean suitsNetwork(
      MemorySegment segment, long offset, long bytes, boolean written) {
    return segment.isNative()
        && plainSize(segment, written) - bytes >= offset
        && offset >= 0
        && !segment.scope().equals(Arena.global().scope())
        && !(Unchecked.ALLOWED ? Unchecked.isMapped(segment) : segment.isMapped());
  }

  private static long rarerPlainSize(@Nullable Object buffer, boolean written) {
    if (buffer instanceof Buffer nio) {
      return Unchecked.ALLOWED && Unchecked.reaches(nio, written)
          ? (long) nio.capacity() << UserBuffers.shift(nio)
          : -1;
    } else if (buffer instanceof short[] values) {
      return (long) values.length << 1;
    } else if (buffer instanceof char[] values) {
      return (long) values.length << 1;
    }
    return buffer instanceof MemorySegment segment && Unchecked.reaches(segment, written)
        ? segment.byteSize()
        : -1;
  }

  /** Copies from user memory to a segment that does not overlap it. */
  public static void toSegment(
      Object base, long offset, MemorySegment to, long toOffset, long bytes) {
    copy(base, offset, to, toOffset, bytes);
  }

  /** Copies from a segment to user memory that does not overlap it. */
  public static void fromSegment(
      MemorySegment from, long fromOffset, Object base, long offset, long bytes) {
    copy(from, fromOffset, base, offset, bytes);
  }

  /** Copies between two pieces of memory, which are the same piece or do not overlap. */
  @SuppressWarnings("ReachabilityFenceUsage") // once an access has thrown, none follows it
  public static void copy(Object from, long fromOffset, Object to, long toOffset, long bytes) {
    if (to instanceof ModuleMemory own) {
      own.put(toOffset, from, fromOffset, bytes);
    } else if (from instanceof ModuleMemory own) {
      own.get(fromOffset, to, toOffset, bytes);
    } else if (!suitsArrayCopy(from, fromOffset, to, toOffset, bytes)
        && holds(from, fromOffset, bytes, false)
        && holds(to, toOffset, bytes, true)) {
      Unchecked.copy(
          Unchecked.heapOf(from),
          Unchecked.originOf(from) + fromOffset,
          Unchecked.heapOf(to),
          Unchecked.originOf(to) + toOffset,
          bytes);
      Reference.reachabilityFence(from);
      Reference.reachabilityFence(to);
    } else {
      CheckedMemory.copy(checked(from), fromOffset, checked(to), toOffset, bytes);
    }
  }

  /** A long copy between like arrays takes a third less time by {@link System#arraycopy}. */
  private static boolean suitsArrayCopy(
      Object from, long fromOffset, Object to, long toOffset, long bytes) {
    return bytes >= LibcCopy.SHORTEST
        && from.getClass() == to.getClass()
        && from.getClass().isArray()
        && ((fromOffset | toOffset | bytes) & ((1 << ArrayElements.shift(from)) - 1)) == 0;
  }

  /** The eight bytes at an offset, in the machine's order. */
  public static long getLong(Object base, long offset) {
    if (base instanceof ModuleMemory own) {
      return own.getLong(offset);
    }
    return holds(base, offset, Long.BYTES, false)
        ? Unchecked.getLong(base, offset)
        : CheckedMemory.getLong(checked(base), offset);
  }

  /** Stores eight bytes at an offset, in the machine's order. */
  public static void putLong(Object base, long offset, long value) {
    if (base instanceof ModuleMemory own) {
      own.putLong(offset, value);
    } else if (holds(base, offset, Long.BYTES, true)) {
      Unchecked.putLong(base, offset, value);
    } else {
      CheckedMemory.putLong(checked(base), offset, value);
    }
  }

  /** The four bytes at an offset, in the machine's order. */
  public static int getInt(Object base, long offset) {
    if (base instanceof ModuleMemory own) {
      return own.getInt(offset);
    }
    return holds(base, offset, Integer.BYTES, false)
        ? Unchecked.getInt(base, offset)
        : CheckedMemory.getInt(checked(base), offset);
  }

  /** Stores four bytes at an offset, in the machine's order. */
  public static void putInt(Object base, long offset, int value) {
    if (base instanceof ModuleMemory own) {
      own.putInt(offset, value);
    } else if (holds(base, offset, Integer.BYTES, true)) {
      Unchecked.putInt(base, offset, value);
    } else {
      CheckedMemory.putInt(checked(base), offset, value);
    }
  }

  /** The byte at an offset. */
  public static byte getByte(Object base, long offset) {
    return CheckedMemory.getByte(checked(base), offset);
  }

  /** Stores one byte; in an array of wider elements, that rewrites the element around it. */
  public static void putByte(Object base, long offset, byte value) {
    CheckedMemory.putByte(checked(base), offset, value);
  }

  /** Whether these bytes lie within plain memory, so that {@link Unchecked} may touch them. */
  static boolean holds(Object base, long offset, long bytes, boolean written) {
    return Unchecked.ALLOWED && (offset | bytes) >= 0 && plainSize(base, written) - bytes >= offset;
  }

  /** The array or segment that the JDK's checked access takes. */
  static Object checked(Object base) {
    if (base instanceof Buffer nio) {
      return DirectSlices.memoryOf(nio);
    }
    return base instanceof ModuleMemory own ? own.segment() : base;
  }
}
