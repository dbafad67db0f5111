package org.jmca.runtime.osc;

import static org.jmca.spi.datatype.ElementKind.SWAPPED;
import static org.jmca.spi.datatype.ElementKind.UNTYPED;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * Keeps atomic accesses from memory in which they would give the program other than true values.
 */
public final class MemoryKinds {
  private MemoryKinds() {}

  /**
   * Checks one more buffer of an access, and returns a kind that stands for all of them.
   *
   * @param others what it has returned for the buffers before, or {@code UNTYPED}
   */
  public static ElementKind with(
      ElementKind others, @Nullable Object buffer, Predefined op, TypeMap type) {
    ElementKind kind = ElementKind.of(buffer);
    op.checkMemory(kind, type);
    if (!sameOrder(others, kind, type)) {
      throw new MpiError(
          ErrorClass.TYPE,
          "one buffer of the access holds %s, and another %s".formatted(others, kind));
    }
    return kind == UNTYPED ? others : kind;
  }

  /** Operations on bits work in either byte order, but not from one into the other. */
  static boolean sameOrder(ElementKind one, ElementKind other, TypeMap type) {
    return (one == SWAPPED) == (other == SWAPPED)
        || one == UNTYPED
        || other == UNTYPED
        || SWAPPED.holds(type);
  }
}
