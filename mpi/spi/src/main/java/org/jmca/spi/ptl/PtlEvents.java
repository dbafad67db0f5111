package org.jmca.spi.ptl;

/**
 * What a module tells the runtime unasked, on any thread and outside the rank's lock. Either event
 * is the end of the job. A handler must not call the module.
 */
public interface PtlEvents {
  /** The launcher is gone, so nobody else will end this rank or report why. */
  void connectionLost(String reason);

  /** Another rank has failed. The launcher reports that, so this rank should end in silence. */
  void jobFailed(int status, String reason);
}
