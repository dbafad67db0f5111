package org.jmca.runtime.progress;

import org.jmca.spi.Progress;

/** Ends the waits that a fault has made hopeless, but that no request's completion would end. */
public interface Obstacles {
  /** Under the lock, of a condition that is not met. */
  boolean standInWayOf(Progress.Condition condition);

  /** Under the lock: throws the error, or has the condition met, if one still stands in its way. */
  void interrupt(Progress.Condition condition);
}
