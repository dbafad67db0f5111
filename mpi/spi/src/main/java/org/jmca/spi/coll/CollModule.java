package org.jmca.spi.coll;

import org.jspecify.annotations.Nullable;

/** One component's collectives for one communicator. The package's description has the contract. */
public interface CollModule {
  /** Whether it wants to be asked for this function. The answer never changes. */
  boolean provides(Collective collective);

  /** Appends the steps of a call, or has {@code next} do so. */
  void plan(Call call, Schedule schedule, Planner next);

  /**
   * Under the lock, if this module is the function's first provider: its short way, or null. The
   * runtime keeps an answer for as long as the module, and asks again at the next call after null.
   */
  default @Nullable BoundCollective bind(Collective collective) {
    return null;
  }

  /** Its way to agree in spite of failures, or null if it has none. The answer never changes. */
  default Agreement.@Nullable Protocol agreement() {
    return null;
  }
}
