package org.jmca.base;

/** A module that a query made, with its scope. */
public interface Selected<M> extends AutoCloseable {
  /**
   * The module.
   *
   * @throws McaException once it has closed
   */
  M module();

  /** The priority that it was offered at. */
  int priority();

  /** Who made it. */
  Instance<?> instance();

  /** Its scope, which whatever calls into the module may join. */
  Scope scope();

  /** Closes it, and keeps the reason in its selection. */
  void reject(String reason);

  /** Finalizes it. A failure is a warning, unless it is a {@link FatalException}. */
  @Override
  void close();
}
