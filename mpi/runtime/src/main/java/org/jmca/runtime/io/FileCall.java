package org.jmca.runtime.io;

import java.util.function.Supplier;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.TypeMap;

/**
 * A read or a write as the program has asked for it.
 *
 * @param offset in etypes; it counts only at an {@link Where#OFFSET}
 * @param buffer checks the program's arguments, so that every member can hear of a bad one
 */
public record FileCall(
    boolean writes, Where where, boolean collective, long offset, Supplier<Buffer> buffer) {
  /** Where it starts. A collective call at the shared pointer goes in the order of the ranks. */
  public enum Where {
    OFFSET,
    OWN_POINTER,
    SHARED_POINTER
  }

  /** Typed memory, with the length of its packed stream. */
  public record Buffer(Object base, long offset, long bytes, TypeMap type, ElementKind kind) {}

  CollectiveStep step() {
    if (where == Where.SHARED_POINTER) {
      return writes ? CollectiveStep.WRITE_ORDERED : CollectiveStep.READ_ORDERED;
    }
    return writes ? CollectiveStep.WRITE_ALL : CollectiveStep.READ_ALL;
  }
}
