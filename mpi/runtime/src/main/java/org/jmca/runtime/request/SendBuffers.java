package org.jmca.runtime.request;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.datatype.Rows;
import org.jmca.spi.datatype.TypeMap;

/** Keeps what a call sends from being overwritten by what the same call receives. */
public final class SendBuffers {
  private SendBuffers() {}

  /** Whether the spans of two pieces of typed data have a byte in common. */
  public static boolean overlap(
      Object base,
      long offset,
      long count,
      TypeMap type,
      Object otherBase,
      long otherOffset,
      long otherCount,
      TypeMap otherType) {
    long start = offset + type.spanStart(count);
    long otherStart = otherOffset + otherType.spanStart(otherCount);
    if (base instanceof MemorySegment one && otherBase instanceof MemorySegment other) {
      if (one.isNative() != other.isNative()
          || (!one.isNative() && !one.heapBase().equals(other.heapBase()))) {
        return false;
      }
      start += one.address();
      otherStart += other.address();
    } else if (base != otherBase) {
      return Rows.shareAnArray(base, otherBase);
    }
    return start < otherStart + otherType.span(otherCount) && otherStart < start + type.span(count);
  }

  /** The type of a packed copy: one with the same signature, where a predefined type has that. */
  public static TypeMap packedType(TypeMap type) {
    TypeMap element = type.element();
    return element != null && element.isContiguous() ? element : TypeMap.PACKED;
  }

  /** A packed copy, to be sent as its {@link #packedType}. */
  public static MemorySegment pack(Object base, long offset, long count, TypeMap type) {
    MemorySegment copy = HeapBytes.allocate(count * type.size());
    TypeMap.copy(base, offset, type, copy, 0, TypeMap.PACKED, copy.byteSize());
    return copy;
  }
}
