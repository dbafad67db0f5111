package org.jmca.io.nio;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import org.jmca.spi.datatype.Signatures;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.io.Access;
import org.jspecify.annotations.Nullable;

/** The program's side of an access, addressed by positions in the view and in the file's format. */
final class Payload {
  /** What {@link #pack} needs after its range: room for a cut value at each end. */
  static final int SLACK = 32;

  private static final int CONVERTED_AT_ONCE = 64 * 1024;

  private final Access access;
  private final TypeMap type;
  private final boolean swaps;

  Payload(Access access) {
    this.access = access;
    this.type = access.type();
    this.swaps = access.view().external32() && ByteOrder.nativeOrder() != ByteOrder.BIG_ENDIAN;
  }

  /** The program's own memory, if the file system can work on that as it is. */
  @Nullable MemorySegment direct() {
    return !swaps
            && type.isContiguous()
            && access.base() instanceof MemorySegment memory
            && memory.isNative()
        ? memory.asSlice(access.offset(), access.bytes())
        : null;
  }

  /** Puts the bytes to be stored from a position on at the start of a buffer, and returns them. */
  MemorySegment pack(long position, long bytes, MemorySegment buffer) {
    long first = position - access.position();
    if (swaps && bytes > 0) {
      long from = valueBoundary(first, -1);
      packSwapped(from, valueBoundary(first + bytes, 1) - from, buffer);
      MemorySegment.copy(buffer, first - from, buffer, 0, bytes);
    } else {
      type.pack(access.base(), access.offset(), first, buffer, 0, (int) bytes);
    }
    return buffer.asSlice(0, bytes);
  }

  /** Takes stored bytes as they are, since they may cut a value; {@link #convert} follows. */
  void unpack(long position, MemorySegment stored) {
    long first = position - access.position();
    type.unpack(access.base(), access.offset(), first, stored, 0, (int) stored.byteSize());
  }

  /** Ends a read of so many bytes, by bringing them into the machine's order. */
  void convert(long bytes) {
    if (!swaps) {
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment buffer = arena.allocate(Math.min(bytes, CONVERTED_AT_ONCE));
      long end = valueBoundary(bytes, -1);
      for (long from = 0; from < end; ) {
        long to = valueBoundary(Math.min(end, from + CONVERTED_AT_ONCE), -1);
        packSwapped(from, to - from, buffer);
        type.unpack(access.base(), access.offset(), from, buffer, 0, (int) (to - from));
        from = to;
      }
    }
  }

  /** The nearest place in one direction where the packed stream is between two values. */
  private long valueBoundary(long place, int direction) {
    long boundary = place;
    while (type.elements(boundary) < 0) {
      boundary += direction;
    }
    return boundary;
  }

  private void packSwapped(long from, long bytes, MemorySegment buffer) {
    type.pack(access.base(), access.offset(), from, buffer, 0, (int) bytes);
    Signatures.forEachKind(
        type,
        from,
        bytes,
        (kind, at, length) -> reverse(buffer.asSlice(at - from, length), kind.width()));
  }

  private static void reverse(MemorySegment numbers, int width) {
    if (width > 1) {
      ValueLayout own =
          width == 2 ? JAVA_SHORT_UNALIGNED : width == 4 ? JAVA_INT_UNALIGNED : JAVA_LONG_UNALIGNED;
      ValueLayout stored = own.withOrder(ByteOrder.BIG_ENDIAN);
      MemorySegment.copy(numbers, own, 0, numbers, stored, 0, numbers.byteSize() / width);
    }
  }
}
