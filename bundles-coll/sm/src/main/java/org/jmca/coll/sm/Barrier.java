package org.jmca.coll.sm;

import org.jmca.spi.coll.Outcome;
import org.jmca.spi.coll.Schedule;

/**
 * One round with no data. Besides a barrier, it begins each call that goes by messages, so that a
 * member which expects that call in the lanes is found out, and all stay in step.
 */
final class Barrier implements Schedule.Task {
  private final SharedLanes shared;
  private final boolean waits;

  @SuppressWarnings("NullAway.Init") // set by plan
  private Outcome outcome;

  /** Unless it {@code waits} for every member, it only shows this one's signature. */
  Barrier(SharedLanes shared, boolean waits) {
    this.shared = shared;
    this.waits = waits;
  }

  void plan(Schedule schedule) {
    outcome = schedule.outcome();
    schedule.run(this);
  }

  @Override
  public boolean poll() {
    if (!shared.isPublished()) {
      if (!shared.mayWrite()) {
        return false;
      }
      shared.sign(outcome.signature());
      shared.publish();
    }
    if (waits && outcome.error() == null) {
      if (!shared.haveAllArrived()) {
        return false;
      }
      boolean _ = shared.allAreSound(outcome);
    }
    shared.nextRound();
    return true;
  }

  @Override
  public int awaitedRank() {
    return shared.awaited();
  }

  @Override
  public boolean passesOnFailure() {
    return true;
  }
}
