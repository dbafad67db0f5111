package org.jmca.spi.btl;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.datatype.ModuleMemory;

/** The sending end of a connection to one peer. It is used under the rank's lock. */
public interface BtlEndpoint {
  /** What {@link #claim} returns while there is no room. */
  long FULL = -1;

  /** The least that {@link #eagerLimit} and {@link #maxSendSize} may be. */
  int MIN_FRAGMENT = 64;

  /** The bytes that {@link #send} puts before the user's. */
  int THREE_WORDS = 3 * Long.BYTES;

  /**
   * Finds room for one fragment.
   *
   * @param tag which handler gets it, below {@link Route#TAGS}
   * @param length from 0 to the greater of {@link #eagerLimit} and {@link #maxSendSize}
   * @return where in {@link #buffer} to write it, or {@link #FULL}
   */
  long claim(int tag, int length);

  /** The memory of the latest claim. */
  ModuleMemory buffer();

  /** Sends the fragment last claimed. */
  void commit();

  /**
   * Claims, writes and commits in one call: three words in the machine's order, and then user
   * memory.
   *
   * @return false, having sent nothing, while there is no room
   */
  default boolean send(
      int tag, long first, long second, long third, Object base, long offset, int bytes) {
    long at = claim(tag, THREE_WORDS + bytes);
    if (at == FULL) {
      return false;
    }
    ModuleMemory fragment = buffer();
    fragment.put(at + THREE_WORDS, base, offset, bytes);
    fragment.putLong(at, first);
    fragment.putLong(at + Long.BYTES, second);
    fragment.putLong(at + 2 * Long.BYTES, third);
    commit();
    return true;
  }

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

  /** The most bytes that {@link #lendNative} takes at once, or 0 if it takes none. */
  default int longestNativeLoan() {
    return 0;
  }

  /**
   * As {@link #lend}, for memory that {@linkplain org.jmca.spi.datatype.Memory#suitsNetwork suits a
   * network}.
   *
   * @return false, having sent nothing, while there is no room, or if it has just stopped taking
   *     such loans
   */
  default boolean lendNative(int tag, MemorySegment memory, long offset, int bytes) {
    return false;
  }

  /** Whether the peer has yet to finish with a lent fragment. When it does, it wakes this rank. */
  default boolean hasLoans() {
    return false;
  }

  /**
   * Says that its route has left it, with nothing under way. The peer's module may close from now
   * on.
   */
  default void allHasArrived() {}

  /** The longest fragment, headers included, worth sending before the receiver asks for it. */
  int eagerLimit();

  /** The size of the pieces that a long message is cut into. */
  int maxSendSize();
}
