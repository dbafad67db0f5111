package org.jmca.spi.datatype;

import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** Copies equal runs of bytes that lie at equal distances. */
final class Strided {
  // Addresses this far apart compete for one set of the first-level cache, which holds so many.
  private static final int CACHE_WAY = 4096;
  private static final int CACHE_WAYS = 8;

  private Strided() {}

  @SuppressWarnings("ReachabilityFenceUsage") // once an access has thrown, none follows it
  static void copy(
      Object from,
      long fromAt,
      long fromStride,
      Object to,
      long toAt,
      long toStride,
      long length,
      long count) {
    if (count > 1
        && count == (int) count
        && reaches(from, fromAt, fromStride, length, count, false)
        && reaches(to, toAt, toStride, length, count, true)) {
      copyUnchecked(
          heapOf(from),
          originOf(from) + fromAt,
          fromStride,
          heapOf(to),
          originOf(to) + toAt,
          toStride,
          length,
          (int) count);
      Reference.reachabilityFence(from);
      Reference.reachabilityFence(to);
      return;
    }
    Object source = count > 1 ? Memory.checked(from) : from;
    Object target = count > 1 ? Memory.checked(to) : to;
    if (count > 1 && length == Long.BYTES) {
      for (long i = 0; i < count; i++) {
        long word = CheckedMemory.getLong(source, fromAt + i * fromStride);
        CheckedMemory.putLong(target, toAt + i * toStride, word);
      }
    } else {
      for (long i = 0; i < count; i++) {
        Memory.copy(source, fromAt + i * fromStride, target, toAt + i * toStride, length);
      }
    }
  }

  /** If the first and the last run are within bounds, so are those between. */
  private static boolean reaches(
      Object memory, long at, long stride, long length, long count, boolean written) {
    if (memory instanceof ModuleMemory own) {
      return own.isUnchecked();
    }
    return stride == (int) stride
        && Memory.holds(memory, at, length, written)
        && Memory.holds(memory, at + (count - 1) * stride, length, written);
  }

  private static @Nullable Object heapOf(Object memory) {
    return memory instanceof ModuleMemory own ? own.heap() : Unchecked.heapOf(memory);
  }

  private static long originOf(Object memory) {
    return memory instanceof ModuleMemory own ? own.origin() : Unchecked.originOf(memory);
  }

  // A matrix column misses the cache at every element. Only a loop this tight keeps enough of
  // those misses in flight at once.
  private static void copyUnchecked(
      @Nullable Object from,
      long source,
      long fromStride,
      @Nullable Object to,
      long target,
      long toStride,
      long length,
      int count) {
    if (length == Long.BYTES && toStride % CACHE_WAY == 0) {
      for (int i = 0; i < count; i++) {
        Unchecked.store(to, target + i * toStride, Unchecked.load(from, source + i * fromStride));
        if (i % CACHE_WAYS == CACHE_WAYS - 1) {
          // More stores in flight would evict each other's lines before they are written.
          VarHandle.fullFence();
        }
      }
    } else if (length == Long.BYTES) {
      for (int i = 0; i < count; i++) {
        Unchecked.store(to, target + i * toStride, Unchecked.load(from, source + i * fromStride));
      }
    } else {
      for (int i = 0; i < count; i++) {
        Unchecked.copy(from, source + i * fromStride, to, target + i * toStride, length);
      }
    }
  }
}
