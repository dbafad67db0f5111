package org.jmca.runtime.request;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/** Temporary memory that the garbage collector frees, also past the length of a byte array. */
public final class HeapBytes {
  private HeapBytes() {}

  public static MemorySegment allocate(long bytes) {
    try {
      long[] words = new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))];
      return MemorySegment.ofArray(words).asSlice(0, bytes);
    } catch (OutOfMemoryError | ArithmeticException tooLong) {
      throw new MpiError(
          ErrorClass.NO_MEM, "the heap has no room for " + bytes + " bytes", tooLong);
    }
  }
}
