package org.jmca.spi.datatype;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.nio.MappedByteBuffer;
import jdk.internal.misc.Unsafe;
import org.jspecify.annotations.Nullable;

/**
 * Loads and stores with no check at all, for callers that have made theirs. A checked access is a
 * chain of some twenty JDK methods, which is as fast once the optimising compiler has had it, and
 * five times slower until then.
 *
 * <p>A place is a heap object, or null for native memory, and an address relative to that.
 */
@SuppressWarnings({
  "IfChainToSwitch", // a pattern switch costs start-up time and inlines badly
  "ReachabilityFenceUsage" // once an access has thrown, none follows it
})
final class Unchecked {
  /** Whether the JVM has {@code --add-exports java.base/jdk.internal.misc=ALL-UNNAMED}. */
  static final boolean ALLOWED = isAllowed();

  /** Up to here, moving words beats the fixed cost of a bulk copy. */
  private static final int SMALL = 32;

  /** A longer copy would keep the garbage collector waiting. */
  private static final int LONGEST_COPY = 4 << 20;

  private static final Class<?> GLOBAL_SCOPE = Arena.global().scope().getClass();
  private static final Class<?> AUTOMATIC_SCOPE = Arena.ofAuto().scope().getClass();
  private static final Class<?> OBJECT_SCOPE =
      MemorySegment.ofArray(new byte[0]).scope().getClass();

  /** Apart, since only a JVM that allows it can initialise this. */
  static final class Jdk {
    static final Unsafe UNSAFE = Unsafe.getUnsafe();
    static final long NARROW_ELEMENTS = UNSAFE.arrayBaseOffset(int[].class);
    static final long WIDE_ELEMENTS = UNSAFE.arrayBaseOffset(long[].class);
    static final long BUFFER_ADDRESS = UNSAFE.objectFieldOffset(Buffer.class, "address");
    static final long BUFFER_SEGMENT = UNSAFE.objectFieldOffset(Buffer.class, "segment");

    static final long BUFFER_FILE = UNSAFE.objectFieldOffset(MappedByteBuffer.class, "fd");
    static final long SCOPE_OBJECT =
        UNSAFE.objectFieldOffset(MemorySegment.ofArray(new byte[0]).scope().getClass(), "ref");

    private Jdk() {}
  }

  private Unchecked() {}

  private static boolean isAllowed() {
    try {
      return Object.class.getModule().isExported("jdk.internal.misc", Unchecked.class.getModule())
          && Jdk.UNSAFE.unalignedAccess()
          && Jdk.UNSAFE.arrayBaseOffset(byte[].class) == Jdk.NARROW_ELEMENTS;
    } catch (LinkageError | InternalError otherJdk) {
      return false; // or a container that hides the package
    }
  }

  /** Whether the buffer's memory lasts as long as the buffer does, and may be used in this way. */
  static boolean reaches(Buffer buffer, boolean written) {
    return Jdk.UNSAFE.getReference(buffer, Jdk.BUFFER_SEGMENT) == null
        && (buffer.isDirect() ? !(written && buffer.isReadOnly()) : buffer.hasArray());
  }

  /** The same, of a segment. */
  static boolean reaches(MemorySegment segment, boolean written) {
    Class<?> scope = segment.scope().getClass();
    return (scope == OBJECT_SCOPE || scope == AUTOMATIC_SCOPE || scope == GLOBAL_SCOPE)
        && (!segment.isReadOnly() || (!written && segment.isNative()));
  }

  /** Whether it lies in a file. A segment does not know that if it is of a typed buffer. */
  static boolean isMapped(MemorySegment segment) {
    MemorySegment.Scope scope = segment.scope();
    return segment.isMapped()
        || (scope.getClass() == OBJECT_SCOPE
            && Jdk.UNSAFE.getReference(scope, Jdk.SCOPE_OBJECT) instanceof MappedByteBuffer whole
            && Jdk.UNSAFE.getReference(whole, Jdk.BUFFER_FILE) != null);
  }

  /** The heap object that holds plain memory; null if that is native. */
  static @Nullable Object heapOf(Object plain) {
    if (plain.getClass().isArray()) {
      return plain;
    } else if (plain instanceof Buffer buffer) {
      return buffer.isDirect() ? null : buffer.array();
    }
    MemorySegment segment = (MemorySegment) plain;
    return segment.isNative() ? null : segment.heapBase().orElseThrow();
  }

  /** The address of plain memory's first byte. */
  static long originOf(Object plain) {
    if (plain.getClass().isArray()) {
      return Jdk.WIDE_ELEMENTS != Jdk.NARROW_ELEMENTS && ArrayElements.shift(plain) == 3
          ? Jdk.WIDE_ELEMENTS
          : Jdk.NARROW_ELEMENTS;
    } else if (plain instanceof Buffer) {
      return Jdk.UNSAFE.getLong(plain, Jdk.BUFFER_ADDRESS);
    }
    MemorySegment segment = (MemorySegment) plain;
    return segment.address()
        + (segment.isNative() ? 0 : originOf(segment.heapBase().orElseThrow()));
  }

  // Each of these has a branch for native memory. Without it, the optimising compiler takes the
  // object for one that is never null, and throws its code away at the first that is.

  static long load(@Nullable Object heap, long address) {
    return heap == null ? Jdk.UNSAFE.getLong(null, address) : Jdk.UNSAFE.getLong(heap, address);
  }

  static long loadVolatile(@Nullable Object heap, long address) {
    return heap == null
        ? Jdk.UNSAFE.getLongVolatile(null, address)
        : Jdk.UNSAFE.getLongVolatile(heap, address);
  }

  static int loadInt(@Nullable Object heap, long address) {
    return heap == null ? Jdk.UNSAFE.getInt(null, address) : Jdk.UNSAFE.getInt(heap, address);
  }

  static void store(@Nullable Object heap, long address, long value) {
    if (heap == null) {
      Jdk.UNSAFE.putLong(null, address, value);
    } else {
      Jdk.UNSAFE.putLong(heap, address, value);
    }
  }

  static void storeInt(@Nullable Object heap, long address, int value) {
    if (heap == null) {
      Jdk.UNSAFE.putInt(null, address, value);
    } else {
      Jdk.UNSAFE.putInt(heap, address, value);
    }
  }

  static long getLong(Object plain, long offset) {
    long value = load(heapOf(plain), originOf(plain) + offset);
    Reference.reachabilityFence(plain);
    return value;
  }

  static void putLong(Object plain, long offset, long value) {
    store(heapOf(plain), originOf(plain) + offset, value);
    Reference.reachabilityFence(plain);
  }

  static int getInt(Object plain, long offset) {
    int value = loadInt(heapOf(plain), originOf(plain) + offset);
    Reference.reachabilityFence(plain);
    return value;
  }

  static void putInt(Object plain, long offset, int value) {
    storeInt(heapOf(plain), originOf(plain) + offset, value);
    Reference.reachabilityFence(plain);
  }

  static void copy(
      @Nullable Object from, long source, @Nullable Object to, long target, long bytes) {
    if (bytes > SMALL) {
      copyBulk(from, source, to, target, bytes);
    } else if (bytes >= Long.BYTES) {
      // The last word may overlap the one before it.
      long last = bytes - Long.BYTES;
      if (last > 0) {
        store(to, target, load(from, source));
      }
      if (last > Long.BYTES) {
        long third = Math.min(last, 2 * Long.BYTES);
        store(to, target + Long.BYTES, load(from, source + Long.BYTES));
        store(to, target + third, load(from, source + third));
      }
      store(to, target + last, load(from, source + last));
    } else if (bytes == Integer.BYTES) {
      storeInt(to, target, loadInt(from, source));
    } else if (bytes > 0) {
      copyBulk(from, source, to, target, bytes);
    }
  }

  private static void copyBulk(
      @Nullable Object from, long source, @Nullable Object to, long target, long bytes) {
    long done = 0;
    for (; bytes - done > LONGEST_COPY; done += LONGEST_COPY) {
      Jdk.UNSAFE.copyMemory(from, source + done, to, target + done, LONGEST_COPY);
    }
    Jdk.UNSAFE.copyMemory(from, source + done, to, target + done, bytes - done);
  }
}
