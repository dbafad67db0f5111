package org.jmca.spi.datatype;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A thread's stop-over for copies that cannot go directly. It carries nothing from one call to the
 * next, and holds only JDK objects, so it pins no class loader.
 */
final class Staging {
  /** Fits the first-level cache beside the data. */
  static final int BYTES = 8192;

  private static final ThreadLocal<MemorySegment> SEGMENT = new ThreadLocal<>();

  private Staging() {}

  /** The thread's segment of {@link #BYTES}, for a copy that has it on one side of each step. */
  static MemorySegment segment() {
    MemorySegment segment = SEGMENT.get();
    if (segment == null) {
      segment = Arena.ofAuto().allocate(BYTES, Long.BYTES);
      SEGMENT.set(segment);
    }
    return segment;
  }
}
