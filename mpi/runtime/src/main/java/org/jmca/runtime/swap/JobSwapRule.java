package org.jmca.runtime.swap;

import org.jmca.base.Framework;

/** How the ranks of a job change one framework's modules together. */
public interface JobSwapRule {
  Framework<?> framework();

  /** Nothing that is in use may change before the swap's first step. */
  JobSwap begin(JobChange change);

  /** Whether modules read their parameters once, so that a write needs new ones. */
  default boolean swapsOnWrite() {
    return false;
  }

  /** Whether the modules of a bundle that a container stops stay open until their last call. */
  default boolean drainsAfterStop() {
    return false;
  }
}
