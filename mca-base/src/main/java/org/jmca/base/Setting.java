package org.jmca.base;

/** One rank's value of one parameter. */
public interface Setting<T> {
  /** The value now, at the cost of reading a field. */
  T get();

  /** The full name, such as {@code btl_sm_eager_limit}. */
  String name();

  /** Where the value came from, for messages: {@code default}, {@code file (PATH:LINE)}, ... */
  String source();

  /** Whether nobody has set it. */
  boolean isDefault();
}
