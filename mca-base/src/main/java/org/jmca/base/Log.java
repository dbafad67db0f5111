package org.jmca.base;

/**
 * Writes to SLF4J, or to standard error when that has no provider. {@code FRAMEWORK_base_verbose}
 * turns on {@code info} from 10 and {@code debug} from 40; -1 turns off warnings.
 */
public interface Log {
  /** Something that the user should know of. A healthy job has no warnings. */
  void warn(String message);

  /** A decision or an event in a component's life. */
  void info(String message);

  /** Detail for the component's developers. */
  void debug(String message);

  /** Whether it is worth building a message for {@link #info}. */
  boolean isInfoEnabled();

  /** Whether it is worth building a message for {@link #debug}. */
  boolean isDebugEnabled();
}
