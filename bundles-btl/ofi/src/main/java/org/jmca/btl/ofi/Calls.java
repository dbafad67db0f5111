package org.jmca.btl.ofi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls C functions whose arguments and result are integers or pointers. Surplus arguments do no
 * harm.
 */
@SuppressWarnings("restricted")
final class Calls {
  // Linking a signature takes tens of milliseconds, so there are only two.
  private static final MethodHandle NARROW = link(6);
  private static final MethodHandle WIDE = link(14);

  private Calls() {}

  static long call(MemorySegment function, long a, long b, long c, long d, long e, long f) {
    try {
      return (long) NARROW.invokeExact(function, a, b, c, d, e, f);
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  /** With up to 14 arguments. Those that are left out are 0. */
  static long call(MemorySegment function, long... arguments) {
    return arguments.length <= 6
        ? call(
            function,
            at(arguments, 0),
            at(arguments, 1),
            at(arguments, 2),
            at(arguments, 3),
            at(arguments, 4),
            at(arguments, 5))
        : callWide(function, arguments);
  }

  /** For a function that returns an int. */
  static int status(MemorySegment function, long... arguments) {
    return (int) call(function, arguments);
  }

  private static long callWide(MemorySegment function, long[] all) {
    try {
      return (long)
          WIDE.invokeExact(
              function,
              at(all, 0),
              at(all, 1),
              at(all, 2),
              at(all, 3),
              at(all, 4),
              at(all, 5),
              at(all, 6),
              at(all, 7),
              at(all, 8),
              at(all, 9),
              at(all, 10),
              at(all, 11),
              at(all, 12),
              at(all, 13));
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }

  private static long at(long[] arguments, int index) {
    return index < arguments.length ? arguments[index] : 0;
  }

  private static MethodHandle link(int arguments) {
    MemoryLayout[] layouts = new MemoryLayout[arguments];
    Arrays.fill(layouts, JAVA_LONG);
    return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_LONG, layouts));
  }
}
