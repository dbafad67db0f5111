package org.jmca.spi.btl;

import org.jmca.spi.datatype.ModuleMemory;

/** The receiving side of a protocol. */
@FunctionalInterface
public interface FragmentHandler {
  /** Runs under the lock. The bytes are valid only until it returns. */
  void onFragment(Route from, int tag, ModuleMemory data, long offset, int length);

  /**
   * Whether the peer's next fragment, which has this tag and length, has a place to go to. If the
   * transport puts it there, {@link #onFragment} gets {@link ModuleMemory#NONE} in place of the
   * bytes.
   */
  default boolean findLanding(Route from, int tag, int length, Landing place) {
    return false;
  }

  /** After a fragment: whether a receive is waiting for that peer's next one too. */
  default boolean expectsMore() {
    return false;
  }
}
