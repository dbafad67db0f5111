package org.jmca.ptl.pmix;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import org.jmca.spi.ptl.PtlModule;

/**
 * The structs of PMIx on a 64-bit machine, by byte offset.
 *
 * <pre>
 * proc   | 0 namespace | 256 rank | 260
 * value  | 0 type | 8 a number, or a pointer to bytes | 16 their count | 32
 * info   | 0 key | 512 flags | 520 value | 552
 * </pre>
 */
final class Structs {
  static final int EVERY_RANK = 0xFFFFFFFE;
  static final long VALUE_BYTES = 32;

  private static final long PROC_RANK = 256;
  private static final long PROC_BYTES = 260;
  private static final long VALUE_DATA = 8;
  private static final long VALUE_COUNT = 16;
  private static final long INFO_VALUE = 520;
  private static final long INFO_BYTES = 552;

  private static final short BOOL = 1;
  private static final short INT = 6;
  private static final short INT32 = 9;
  private static final short UINT32 = 14;
  private static final short BYTE_OBJECT = 27;

  private Structs() {}

  static MemorySegment proc(Arena arena, String namespace, int rank) {
    MemorySegment proc = arena.allocate(PROC_BYTES, Integer.BYTES);
    proc.asSlice(0, PROC_RANK).setString(0, namespace);
    proc.set(JAVA_INT, PROC_RANK, rank);
    return proc;
  }

  static String namespaceOf(MemorySegment proc) {
    return proc.getString(0);
  }

  static int rankOf(MemorySegment proc) {
    return proc.get(JAVA_INT, PROC_RANK);
  }

  /** An info that sets a key to true. */
  static MemorySegment flag(Arena arena, String key) {
    MemorySegment info = arena.allocate(INFO_BYTES, Long.BYTES);
    info.setString(0, key);
    info.set(JAVA_SHORT, INFO_VALUE, BOOL);
    info.set(JAVA_BYTE, INFO_VALUE + VALUE_DATA, (byte) 1);
    return info;
  }

  static MemorySegment value(Arena arena, byte[] bytes) {
    MemorySegment value = arena.allocate(VALUE_BYTES, Long.BYTES);
    value.set(JAVA_SHORT, 0, BYTE_OBJECT);
    value.set(ADDRESS, VALUE_DATA, arena.allocateFrom(JAVA_BYTE, bytes));
    value.set(JAVA_LONG, VALUE_COUNT, bytes.length);
    return value;
  }

  static int numberIn(MemorySegment value) throws ProtocolException {
    short type = value.get(JAVA_SHORT, 0);
    if (type != UINT32 && type != INT32 && type != INT) {
      throw new ProtocolException("a value of PMIx type " + type + " where a number belongs");
    }
    return value.get(JAVA_INT, VALUE_DATA);
  }

  @SuppressWarnings("restricted")
  static byte[] bytesIn(MemorySegment value) throws ProtocolException {
    long count = value.get(JAVA_LONG, VALUE_COUNT);
    if (value.get(JAVA_SHORT, 0) != BYTE_OBJECT
        || Long.compareUnsigned(count, PtlModule.MAX_VALUE_LENGTH) > 0) {
      throw new ProtocolException("a value that is not up to 64 KiB of bytes");
    }
    return value.get(ADDRESS, VALUE_DATA).reinterpret(count).toArray(JAVA_BYTE);
  }

  /** What a value that libpmix made holds besides itself, or 0. */
  static long allocationIn(MemorySegment value) {
    return value.get(JAVA_SHORT, 0) == BYTE_OBJECT ? value.get(JAVA_LONG, VALUE_DATA) : 0;
  }
}
