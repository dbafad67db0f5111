package org.jmca.spi.coll;

/** One component's collectives for one communicator. The package's description has the contract. */
public interface CollModule {
  /** Whether it wants to be asked for this function. The answer never changes. */
  boolean provides(Collective collective);

  /** Appends the steps of a call, or has {@code next} do so. */
  void plan(Call call, Schedule schedule, Planner next);
}
