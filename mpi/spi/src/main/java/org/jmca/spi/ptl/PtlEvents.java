package org.jmca.spi.ptl;

/**
 * What a module tells the runtime unasked, on any thread and outside the rank's lock. A handler
 * must not call the module.
 */
public interface PtlEvents {
  /** The launcher is gone, so nobody else will end this rank or report why. */
  void connectionLost(String reason);

  /** Another rank has failed. The launcher reports that, so this rank should end in silence. */
  void jobFailed(int status, String reason);

  /** In a job that survives failures: a rank has died. If it is this one, it has been cut off. */
  default void rankLost(int rank) {}
}
