package org.jmca.coll.sm;

import org.jmca.spi.coll.Schedule;

/** One round with no data, which every member waits for. */
final class Barrier implements Schedule.Task {
  private final Board board;
  private boolean published;

  Barrier(Board board) {
    this.board = board;
  }

  @Override
  public boolean poll() {
    if (!published) {
      board.publish();
      published = true;
    }
    if (!board.haveAllArrived()) {
      return false;
    }
    board.nextRound();
    published = false;
    return true;
  }

  @Override
  public int awaitedRank() {
    return board.awaited();
  }
}
