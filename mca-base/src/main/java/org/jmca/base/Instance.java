package org.jmca.base;

/** One host's instance of one component. Once final, it keeps nothing of its bundle reachable. */
public interface Instance<C> {
  /** Who it is. */
  Identity identity();

  /** What it was made from. */
  Candidate candidate();

  /** Its state now. */
  ComponentState state();

  /** Why it is in that state. */
  String reason();

  /**
   * The component's object.
   *
   * @throws McaException if the state is final
   */
  C component();

  /** How many of its modules are open. */
  int modules();

  /** Takes it out of new selections. It drains, and closes on the thread of its last module. */
  void retire(String reason);
}
