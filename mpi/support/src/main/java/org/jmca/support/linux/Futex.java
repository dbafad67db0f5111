package org.jmca.support.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** Linux's wait and wake on an int in memory that processes share. */
public final class Futex {
  private static final long WAIT = 0;
  private static final long WAKE = 1;
  private static final @Nullable LinuxAbi ABI = LinuxAbi.current();
  private static final long SYSCALL_NUMBER = ABI == null ? -1 : ABI.futex();

  private Futex() {}

  /** False on an unknown system, and where the JVM has not been given native access. */
  public static boolean isAvailable() {
    return SYSCALL_NUMBER >= 0 && Futex.class.getModule().isNativeAccessEnabled();
  }

  /**
   * Sleeps while the int holds {@code expected}. It may also return early.
   *
   * @param timeout native memory with the seconds and the nanoseconds, as two longs
   */
  public static void await(MemorySegment word, int expected, MemorySegment timeout) {
    call(word.address(), WAIT, expected, timeout.address());
  }

  public static void wakeAll(MemorySegment word) {
    call(word.address(), WAKE, Integer.MAX_VALUE, 0);
  }

  // Plain addresses let an arena close while a thread sleeps here. The kernel only reads them, and
  // answers an unmapped one with an error, which to every caller is an early return.
  private static void call(long word, long operation, long value, long timeout) {
    try {
      long _ = (long) Binding.SYSCALL.invokeExact(SYSCALL_NUMBER, word, operation, value, timeout);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** Linking takes tens of milliseconds, so it waits for the first call. */
  private static final class Binding {
    @SuppressWarnings("restricted")
    static final MethodHandle SYSCALL =
        Linker.nativeLinker()
            .downcallHandle(
                Linker.nativeLinker().defaultLookup().findOrThrow("syscall"),
                FunctionDescriptor.of(
                    JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                Linker.Option.firstVariadicArg(1));
  }
}
