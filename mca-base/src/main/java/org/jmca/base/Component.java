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

  /** Runs after the last module has closed and before the scope does, if {@code open} returned. */
  default void close() throws Exception {}
}
