package org.jmca.spi.datatype;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.jmca.spi.datatype.Unchecked.ALLOWED;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import org.jmca.spi.datatype.Unchecked.Jdk;
import org.jspecify.annotations.Nullable;

/**
 * A segment that a module works in, such as a ring. Numbers are in the machine's order. A copy's
 * other side is user {@link Memory}, and is always checked.
 */
public final class ModuleMemory {
  /** No bytes. */
  public static final ModuleMemory NONE = checked(MemorySegment.NULL);

  /** Apart, since linking it takes milliseconds. */
  private static final class Ordered {
    static final VarHandle WORD = JAVA_LONG.varHandle().withInvokeExactBehavior();
  }

  private final MemorySegment segment;
  private final @Nullable Object heap;
  private final long origin;
  private boolean unchecked;

  private ModuleMemory(MemorySegment segment, boolean unchecked) {
    this.segment = segment;
    this.unchecked = unchecked;
    this.heap = unchecked ? Unchecked.heapOf(segment) : null;
    this.origin = unchecked ? Unchecked.originOf(segment) : 0;
  }

  /** Checks every access, as the segment does. */
  public static ModuleMemory checked(MemorySegment segment) {
    return new ModuleMemory(segment, false);
  }

  /**
   * Checks no access, where the JVM's flags allow that, which is five times as fast in a young JVM.
   * The owner keeps within the segment, uses it under the rank's lock only, and {@linkplain #revoke
   * revokes} it before its arena closes.
   *
   * @param guarded {@link org.jmca.base.Context#guarded()}, which keeps all checks
   */
  public static ModuleMemory owned(MemorySegment segment, boolean guarded) {
    return new ModuleMemory(segment, ALLOWED && !guarded);
  }

  /** Somebody else's memory, which is unchecked only if no arena can close it. */
  public static ModuleMemory lent(MemorySegment segment, boolean guarded) {
    return owned(
        segment,
        guarded || !Unchecked.reaches(segment, true) || (ALLOWED && Unchecked.isMapped(segment)));
  }

  /** Under the lock: checks every access from now on, so that one after a close is an exception. */
  public void revoke() {
    unchecked = false;
  }

  /** The same memory, always checked. */
  public MemorySegment segment() {
    return segment;
  }

  public long getLong(long at) {
    return unchecked ? Unchecked.load(heap, origin + at) : checkedLong(at);
  }

  public void putLong(long at, long value) {
    if (unchecked) {
      Unchecked.store(heap, origin + at, value);
    } else {
      checkedLong(at, value);
    }
  }

  public int getInt(long at) {
    return unchecked ? Unchecked.loadInt(heap, origin + at) : segment.get(JAVA_INT_UNALIGNED, at);
  }

  public void putInt(long at, int value) {
    if (unchecked) {
      Unchecked.storeInt(heap, origin + at, value);
    } else {
      segment.set(JAVA_INT_UNALIGNED, at, value);
    }
  }

  /** Reads an aligned word, and sees all that came before its {@link #release}. */
  public long acquire(long at) {
    return unchecked ? Unchecked.loadVolatile(heap, origin + at) : checkedAcquire(at);
  }

  /** Writes an aligned word, after all that came before. */
  public void release(long at, long value) {
    if (unchecked) {
      // Not putLongRelease, which the quick compiler turns into a full fence.
      Jdk.UNSAFE.storeFence();
      Unchecked.store(heap, origin + at, value);
    } else {
      checkedRelease(at, value);
    }
  }

  /** Returns the aligned word as it was, and has replaced it if that is the expected one. */
  public long compareAndExchange(long at, long expected, long value) {
    return unchecked
        ? Jdk.UNSAFE.compareAndExchangeLong(heap, origin + at, expected, value)
        : (long) Ordered.WORD.compareAndExchange(segment, at, expected, value);
  }

  /** Copies user memory in. */
  @SuppressWarnings("ReachabilityFenceUsage") // once an access has thrown, none follows it
  public void put(long at, Object base, long offset, long bytes) {
    if (unchecked && Memory.holds(base, offset, bytes, false)) {
      if (!suitsLibc(bytes) || !LibcCopy.tryCopy(base, offset, origin + at, bytes, false)) {
        Unchecked.copy(
            Unchecked.heapOf(base), Unchecked.originOf(base) + offset, heap, origin + at, bytes);
      }
      Reference.reachabilityFence(base);
    } else if (base instanceof Rows rows) {
      rows.copyTo(offset, this, at, bytes);
    } else {
      CheckedMemory.toSegment(Memory.checked(base), offset, segment, at, bytes);
    }
  }

  /** Copies out to user memory. */
  @SuppressWarnings("ReachabilityFenceUsage") // once an access has thrown, none follows it
  public void get(long at, Object base, long offset, long bytes) {
    if (unchecked && Memory.holds(base, offset, bytes, true)) {
      if (!suitsLibc(bytes) || !LibcCopy.tryCopy(base, offset, origin + at, bytes, true)) {
        Unchecked.copy(
            heap, origin + at, Unchecked.heapOf(base), Unchecked.originOf(base) + offset, bytes);
      }
      Reference.reachabilityFence(base);
    } else if (base instanceof Rows rows) {
      rows.copyFrom(this, at, offset, bytes);
    } else {
      CheckedMemory.fromSegment(segment, at, Memory.checked(base), offset, bytes);
    }
  }

  /** Adds the doubles from {@code at} on to those of an array. */
  public void addTo(long at, double[] sums, int first, int count) {
    if (unchecked && heap == null) {
      long address = origin + at;
      for (int i = 0; i < count; i++) {
        sums[first + i] += Jdk.UNSAFE.getDouble(address + (long) i * Double.BYTES);
      }
    } else {
      for (int i = 0; i < count; i++) {
        sums[first + i] += segment.get(JAVA_DOUBLE_UNALIGNED, at + (long) i * Double.BYTES);
      }
    }
  }

  private boolean suitsLibc(long bytes) {
    return bytes >= LibcCopy.SHORTEST && heap == null;
  }

  boolean isUnchecked() {
    return unchecked;
  }

  @Nullable Object heap() {
    return heap;
  }

  long origin() {
    return origin;
  }

  // Out of line, so that the methods above stay small enough for any compiler to inline.

  private long checkedLong(long at) {
    return segment.get(JAVA_LONG_UNALIGNED, at);
  }

  private void checkedLong(long at, long value) {
    segment.set(JAVA_LONG_UNALIGNED, at, value);
  }

  private long checkedAcquire(long at) {
    return (long) Ordered.WORD.getAcquire(segment, at);
  }

  private void checkedRelease(long at, long value) {
    Ordered.WORD.setRelease(segment, at, value);
  }
}
