package org.jmca.coll.sm;

import org.jmca.spi.coll.Outcome;
import org.jmca.spi.coll.Schedule;

/**
 * One round with no data. Besides a barrier, it begins each call that goes by messages, so that a
 * member which expects that call on the board is found out, and all stay in step.
 */
final class Barrier implements Schedule.Task {
  private final SharedLanes board;
  private final boolean waits;

  @SuppressWarnings("NullAway.Init") // set by plan
  private Outcome outcome;

  /** Unless it {@code waits} for every member, it only shows this one's signature. */
  Barrier(SharedLanes board, boolean waits) {
    this.board = board;
    this.waits = waits;
  }

  void plan(Schedule schedule) {
    outcome = schedule.outcome();
    schedule.run(this);
  }

  @Override
  public boolean poll() {
    if (!board.isPublished()) {
      if (!board.mayWrite()) {
        return false;
      }
      board.sign(outcome.signature());
      board.publish();
    }
    if (waits && outcome.error() == null) {
      if (!board.haveAllArrived()) {
        return false;
      }
      boolean _ = board.allAreSound(outcome);
    }
    board.nextRound();
    return true;
  }

  @Override
  public int awaitedRank() {
    return board.awaited();
  }

  @Override
  public boolean passesOnFailure() {
    return true;
  }
}
