package org.jmca.coll.sm;

/**
 * One round with no data. Besides a barrier, it begins each call that goes by messages, so that a
 * member which expects that call on the board is found out, and all stay in step.
 */
final class Barrier extends Rounds {
  private final boolean waits;

  /** Unless it {@code waits} for every member, it only shows this one's signature. */
  Barrier(Board board, boolean waits) {
    super(board);
    this.waits = waits;
  }

  @Override
  boolean writes() {
    return true;
  }

  @Override
  void write() {}

  @Override
  boolean mayRead() {
    return !waits || board.haveAllArrived();
  }

  @Override
  void read() {
    boolean _ = waits && allAreSound();
  }
}
