package org.jmca.spi.btl;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * One exposure, as a peer sees it. It is used under the rank's lock, and the caller keeps within
 * it.
 *
 * <p>An operation is refused, with 0 or false, while there is no room. Those that have begun take
 * effect in any order. Each value's atomic update excludes the others of this transport, but no put
 * and no store of a processor.
 */
public interface RemoteMemory {
  /** Hears in a later poll that an operation has taken effect at both ends. It may begin others. */
  @FunctionalInterface
  interface Listener {
    void completed(@Nullable MpiError error);
  }

  /**
   * User memory, as the packed stream of a type. It belongs to an operation until that completes.
   */
  record Local(Object base, long offset, TypeMap type) {}

  /**
   * Begins to store some of the bytes from a position of the stream on, and returns how many.
   *
   * @throws IllegalStateException if the memory's arena has closed
   */
  long put(long at, Local from, long position, long bytes, Listener listener);

  /** Begins to load some of the bytes, and returns how many. */
  long get(long at, Local to, long position, long bytes, Listener listener);

  /** The most bytes in one atomic operation: 8 at least. */
  int longestAtomic();

  /**
   * Whether {@link #fetchAndOp} does this to INT, LONG, FLOAT or DOUBLE, with the result that
   * {@link Predefined#combine} has. It does for {@code NO_OP}, and for {@code SUM} of LONG.
   */
  boolean supports(Predefined op, Primitive kind);

  /** Begins to update aligned values. It copies the operands at once, and fills {@code formers}. */
  boolean fetchAndOp(
      long at,
      Predefined op,
      Primitive kind,
      MemorySegment operands,
      MemorySegment formers,
      Listener listener);

  /** The same, but stores each value only where the former one has the expected bits. */
  boolean compareAndSwap(
      long at,
      Primitive kind,
      MemorySegment expected,
      MemorySegment values,
      MemorySegment formers,
      Listener listener);

  /** No listener hears of anything after this. */
  void detach();
}
