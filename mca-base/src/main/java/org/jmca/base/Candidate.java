package org.jmca.base;

/** One component of one revision of a bundle, as a container holds it for all of its hosts. */
public interface Candidate {
  /** Who it says it is. */
  Identity identity();

  /** Where it came from, for messages: a file or a bundle's location. */
  String origin();

  /** Whether its bundle is started, or it needs none. */
  default boolean isActive() {
    return true;
  }
}
