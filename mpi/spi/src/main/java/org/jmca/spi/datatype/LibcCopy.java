package org.jmca.spi.datatype;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Long copies by the C library. Its copy takes whole cache lines without reading them first, which
 * the JVM's does not: between cores that share no cache, that is over twice as fast.
 */
@SuppressWarnings("IfChainToSwitch") // a pattern switch costs start-up time and inlines badly
final class LibcCopy {
  static final int SHORTEST = 8 * 1024;

  /** The garbage collector cannot run during a call. */
  private static final int LONGEST = 1 << 20;

  /** Linking takes tens of milliseconds, so it waits until the JVM has spent as long on copies. */
  private static final long BYTES_BEFORE_LINKING = 1L << 30;

  private static final int PAGE = 4096;
  private static final int STALLING_DISTANCE = 32;

  private static final AtomicLong COPIED = new AtomicLong();

  private static final boolean AVAILABLE =
      LibcCopy.class.getModule().isNativeAccessEnabled()
          && ADDRESS.byteSize() == Long.BYTES
          && System.getProperty("os.name").equals("Linux");

  private static final class Binding {
    static final MethodHandle NATIVE = memmove(JAVA_LONG, JAVA_LONG);
    static final MethodHandle TO_HEAP = memmove(ADDRESS, JAVA_LONG);
    static final MethodHandle FROM_HEAP = memmove(JAVA_LONG, ADDRESS);

    @SuppressWarnings("restricted")
    private static MethodHandle memmove(MemoryLayout to, MemoryLayout from) {
      Linker linker = Linker.nativeLinker();
      return linker.downcallHandle(
          linker.defaultLookup().findOrThrow("memmove"),
          FunctionDescriptor.of(JAVA_LONG, to, from, JAVA_LONG),
          Linker.Option.critical(true));
    }
  }

  private LibcCopy() {}

  /**
   * Copies between an address and bytes that plain memory {@linkplain Memory#holds holds}. Returns
   * false, having done nothing, if the JVM should make this copy.
   */
  static boolean tryCopy(Object plain, long offset, long address, long bytes, boolean toPlain) {
    if (!AVAILABLE || bytes > LONGEST) {
      return false;
    } else if (COPIED.get() < BYTES_BEFORE_LINKING) {
      COPIED.addAndGet(bytes);
      return false;
    }
    try {
      return move(plain, offset, address, bytes, toPlain);
    } catch (Error e) {
      throw e;
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** Each kind of array has a call of its own, so that the compiler can do without its segment. */
  private static boolean move(Object plain, long offset, long address, long bytes, boolean toPlain)
      throws Throwable {
    if (plain instanceof double[] values) {
      return moveArray(MemorySegment.ofArray(values), offset, address, bytes, toPlain);
    } else if (plain instanceof int[] values) {
      return moveArray(MemorySegment.ofArray(values), offset, address, bytes, toPlain);
    } else if (plain instanceof byte[] values) {
      return moveArray(MemorySegment.ofArray(values), offset, address, bytes, toPlain);
    } else if (plain instanceof long[] values) {
      return moveArray(MemorySegment.ofArray(values), offset, address, bytes, toPlain);
    } else if (plain instanceof float[] values) {
      return moveArray(MemorySegment.ofArray(values), offset, address, bytes, toPlain);
    } else if (plain instanceof MemorySegment segment
        && segment.isNative()
        && !Unchecked.isMapped(segment)) {
      // A program's mapped file may be cut short, and the C library would then end the JVM.
      long own = segment.address() + offset;
      if (stalls(own, address, toPlain)) {
        return false;
      }
      long _ =
          (long)
              Binding.NATIVE.invokeExact(toPlain ? own : address, toPlain ? address : own, bytes);
      return true;
    }
    return false;
  }

  private static boolean moveArray(
      MemorySegment array, long offset, long address, long bytes, boolean toArray)
      throws Throwable {
    MemorySegment part = array.asSlice(offset, bytes);
    // memmove returns its target, so a copy of nothing tells where the array lies now.
    if (stalls((long) Binding.TO_HEAP.invokeExact(part, address, 0L), address, toArray)) {
      return false;
    } else if (toArray) {
      long _ = (long) Binding.TO_HEAP.invokeExact(part, address, bytes);
    } else {
      long _ = (long) Binding.FROM_HEAP.invokeExact(address, part, bytes);
    }
    return true;
  }

  /**
   * Whether the target lies 1 to 31 bytes further into its page than the source. The C library's
   * {@code rep movsb} is then 17 times slower on AMD's Zen 3, where the JVM's copy is not.
   */
  private static boolean stalls(long plain, long address, boolean toPlain) {
    long ahead = (toPlain ? plain - address : address - plain) & (PAGE - 1);
    return ahead > 0 && ahead < STALLING_DISTANCE;
  }
}
