package org.jmca.base;

/** Hears what the container's own commands do to component bundles, on the container's thread. */
public interface ContainerListener {
  /**
   * The instance's bundle is being stopped, updated or uninstalled, which cannot be refused. This
   * runs within the STOPPING event, while the instance is still open. When it returns, the instance
   * is retired, and modules that are still open are closed.
   */
  void stopping(Instance<?> instance);

  /** Whether a stopping instance stays open, since the listener can only retire it later. */
  default boolean keepsOpen(Instance<?> instance) {
    return false;
  }

  /** Whether the modules of a stopping instance stay open until their last calls have ended. */
  default boolean letsDrain(Instance<?> instance) {
    return false;
  }

  /** A bundle of an open framework has started, and the selection list allows its component. */
  void started(Components<?> framework, Candidate candidate);

  /**
   * A component that is not {@linkplain McaComponent#onDemand on demand} has started, so a host
   * that has put its framework off should open it.
   */
  default void wanted(String framework) {}

  /** The whole container is stopping. No bundle has stopped yet; the rank closes after this. */
  default void shuttingDown() {}
}
