package org.jmca.base;

/**
 * What every framework's component interface extends; that interface adds its own {@code query}.
 *
 * <p>The static {@link Param} fields of the class are registered for it, so most components need
 * none of these methods. Throw {@link NotAvailableException} to drop out without a warning.
 */
public interface Component {
  /** Declares further parameters, and counters. Tools call this too, so it opens nothing. */
  default void register(Context context) throws Exception {}

  /** Acquires what all of this component's modules share, into the context's scope. */
  default void open(Context context) throws Exception {}

  /**
   * Whether it only adds to what another component of its framework does, as a wrapper or a
   * speed-up for some cases. A host that has no other knows that it cannot start yet.
   */
  default boolean isSupplement() {
    return false;
  }

  /** For tools: what {@link #open} has found on this host, in one line, or nothing. */
  default String findings() {
    return "";
  }

  /** Runs after the last module has closed and before the scope does, if {@code open} returned. */
  default void close() throws Exception {}
}
