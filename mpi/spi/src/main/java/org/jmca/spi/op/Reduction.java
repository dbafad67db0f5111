package org.jmca.spi.op;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ElementKind;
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
   * Whether applying this to the type gives true values in memory of that kind. A function on a
   * struct gets bytes, and knows best what they mean.
   */
  default boolean suits(ElementKind memory, TypeMap type) {
    return type.primitive() == null || memory.holds(type);
  }

  /** Throws an {@code MpiError} of class TYPE unless it {@linkplain #suits suits} the memory. */
  default void checkMemory(ElementKind memory, TypeMap type) {
    if (!suits(memory, type)) {
      String advice =
          memory == ElementKind.SWAPPED
              ? "make it with order(ByteOrder.nativeOrder()), as MPI.newDoubleBuffer and its relatives do"
              : "give the datatype of its elements, or use a byte buffer";
      throw new MpiError(
          ErrorClass.TYPE,
          "%s on %s cannot compute in a buffer of %s; %s".formatted(name(), type, memory, advice));
    }
  }

  /**
   * Sets {@code inOut[i] = in[i] op inOut[i]} for {@code count} elements. Both operands are user
   * memory of any kind, laid out by the type, with offsets in bytes.
   */
  void apply(Object in, long inOffset, Object inOut, long inOutOffset, long count, TypeMap type);
}
