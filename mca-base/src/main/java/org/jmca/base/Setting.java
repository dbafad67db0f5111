package org.jmca.base;

/** One host's value of one parameter. */
public interface Setting<T> {
  /** The value now, at the cost of reading a field. */
  T get();

  /** The full name, such as {@code btl_sm_eager_limit}. */
  String name();

  /** Where the value came from, for messages: {@code default}, {@code file (PATH:LINE)}, ... */
  String source();

  /** Whether its value comes from a run-time write. */
  default boolean isWritten() {
    return source().equals(Write.SOURCE);
  }

  /** Whether nobody has set it. */
  boolean isDefault();
}
