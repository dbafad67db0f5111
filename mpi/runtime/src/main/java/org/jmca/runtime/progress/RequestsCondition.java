package org.jmca.runtime.progress;

import java.util.stream.Stream;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;

/** A wait for some requests, whose completions can wake its thread. */
public interface RequestsCondition extends Progress.Condition {
  /** Whether it waits for all of its requests, and not for any. */
  boolean needsAll();

  /** Under the lock: the active requests that may not have completed. */
  Stream<Request> unfinished();
}
