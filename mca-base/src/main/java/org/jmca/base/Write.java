package org.jmca.base;

/** A run-time write that has been checked, and that {@link #run} makes. */
public interface Write extends Runnable {
  /** The {@linkplain Setting#source source} of a written value. */
  String SOURCE = "run-time write";

  /** The parameter's own full name, whichever of its names was used. */
  String name();

  /** Puts back the value and the source that {@link #run} has replaced, if it has run. */
  void undo();
}
