package org.jmca.spi.op;

import org.jmca.spi.datatype.TypeMap;

/** An associative operation on typed data: one of {@link Predefined}, or a facade's for a user. */
public interface Reduction {
  /** Such as {@code SUM}; equal on ranks that use the same operation. */
  String name();

  /** Whether the operands may be taken in any order, and not only in the order of their ranks. */
  boolean isCommutative();

  /** Whether {@link #apply} runs the user's code, and so must be called outside the rank's lock. */
  boolean isUserCode();

  /** Throws an {@code MpiError} of class OP unless a collective may use this on the type. */
  void check(TypeMap type);

  /**
   * Sets {@code inOut[i] = in[i] op inOut[i]} for {@code count} elements. Both operands are user
   * memory of any kind, laid out by the type, with offsets in bytes.
   */
  void apply(Object in, long inOffset, Object inOut, long inOutOffset, long count, TypeMap type);
}
