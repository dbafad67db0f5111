package org.jmca.spi.btl;

import java.lang.foreign.MemorySegment;

/** The sending end of a connection to one peer. It is used under the rank's lock. */
public interface BtlEndpoint {
  /** What {@link #claim} returns while there is no room. */
  long FULL = -1;

  /** The least that {@link #eagerLimit} and {@link #maxSendSize} may be. */
  int MIN_FRAGMENT = 64;

  /**
   * Finds room for one fragment.
   *
   * @param tag which handler gets it, below {@link Route#TAGS}
   * @param length from 0 to the greater of {@link #eagerLimit} and {@link #maxSendSize}
   * @return where in {@link #buffer} to write it, or {@link #FULL}
   */
  long claim(int tag, int length);

  /** The memory of the latest claim. */
  MemorySegment buffer();

  /** Sends the fragment last claimed. */
  void commit();

  /** Whether the peer can read this rank's memory, so that {@link #lend} can succeed. */
  default boolean lends() {
    return false;
  }

  /**
   * Sends a fragment of any length below 2 GiB by reference. The peer's handler reads the memory
   * itself, so it must not change until {@link #hasLoans} is false.
   *
   * @return false, having sent nothing, while there is no room
   */
  default boolean lend(int tag, MemorySegment fragment) {
    return false;
  }

  /** Whether the peer has yet to finish with a lent fragment. When it does, it wakes this rank. */
  default boolean hasLoans() {
    return false;
  }

  /** The longest fragment, headers included, worth sending before the receiver asks for it. */
  int eagerLimit();

  /** The size of the pieces that a long message is cut into. */
  int maxSendSize();
}
