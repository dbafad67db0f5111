package org.jmca.base;

import java.util.OptionalInt;
import java.util.function.UnaryOperator;

/** A component's answer to a query. To stop the selection, throw a {@link FatalException}. */
public sealed interface Offer<M> {
  /** A module, at the priority that {@code FRAMEWORK_COMPONENT_priority} gives. */
  static <M> Offer<M> of(M module) {
    return new Made<>(module, OptionalInt.empty());
  }

  /**
   * A module, at a priority worked out for this query. A negative one is out. A priority that the
   * user has set takes its place.
   */
  static <M> Offer<M> of(M module, int priority) {
    return new Made<>(module, OptionalInt.of(priority));
  }

  /** A module to be made around the winner. The wrapper with the highest priority is outermost. */
  static <M> Offer<M> wrapping(UnaryOperator<M> wrap) {
    return new Wrapper<>(wrap);
  }

  /** No module. The reason is kept for tools. */
  static <M> Offer<M> decline(String reason) {
    return new Declined<>(reason);
  }

  /** See {@link #of}. */
  record Made<M>(M module, OptionalInt priority) implements Offer<M> {}

  /** See {@link #wrapping}. */
  record Wrapper<M>(UnaryOperator<M> wrap) implements Offer<M> {}

  /** See {@link #decline}. */
  record Declined<M>(String reason) implements Offer<M> {}
}
