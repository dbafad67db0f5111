package org.jmca.runtime.request;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/**
 * Lets a blocking call use a segment that is confined to the calling thread, although any thread
 * may be the one that moves its bytes. The owner cannot close the arena meanwhile, as it is in the
 * call.
 */
public final class ConfinedSegments {
  private static final boolean NATIVE_ACCESS =
      ConfinedSegments.class.getModule().isNativeAccessEnabled();
  private static final int RECENT_VIEWS = 4;

  // A view is only an address and a size, so it can be reused for whatever lives there now.
  private static final ThreadLocal<@Nullable MemorySegment[]> RECENT =
      ThreadLocal.withInitial(() -> new @Nullable MemorySegment[RECENT_VIEWS]);

  private ConfinedSegments() {}

  /** The offset after the last data byte. Elements that reach backwards may lie anywhere. */
  public static long end(long count, TypeMap type) {
    long start = type.spanStart(count);
    return start < 0 ? Long.MAX_VALUE : start + type.span(count);
  }

  /**
   * Memory with the same contents up to {@code end}, which any thread may use until the call
   * returns: the segment's own where native access is enabled, or else a copy.
   */
  public static Object lend(Object confined, long end) {
    MemorySegment segment = (MemorySegment) confined;
    if (NATIVE_ACCESS) {
      return unconfined(segment);
    }
    long bytes = Math.min(end, segment.byteSize());
    return HeapBytes.allocate(bytes).copyFrom(segment.asSlice(0, bytes));
  }

  /** Makes what was received into lent memory appear in the segment. */
  public static void takeBack(Object confined, Object lent) {
    if (!NATIVE_ACCESS) {
      ((MemorySegment) confined).copyFrom((MemorySegment) lent);
    }
  }

  @SuppressWarnings("restricted")
  private static MemorySegment unconfined(MemorySegment segment) {
    @Nullable MemorySegment[] recent = RECENT.get();
    for (MemorySegment view : recent) {
      if (view != null
          && view.address() == segment.address()
          && view.byteSize() == segment.byteSize()) {
        return view;
      }
    }
    MemorySegment view = MemorySegment.ofAddress(segment.address()).reinterpret(segment.byteSize());
    System.arraycopy(recent, 0, recent, 1, RECENT_VIEWS - 1);
    recent[0] = view;
    return view;
  }
}
