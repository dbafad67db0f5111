package org.jmca.spi.btl;

import java.lang.foreign.MemorySegment;

/** The receiving side of a protocol. */
@FunctionalInterface
public interface FragmentHandler {
  /** Runs under the lock. The bytes are valid only until it returns. */
  void onFragment(Route from, int tag, MemorySegment data, long offset, int length);
}
