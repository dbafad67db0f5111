package org.jmca.coll.sm;

/** One round with no data, which every member waits for. */
final class Barrier extends Rounds {
  Barrier(Board board) {
    super(board);
  }

  @Override
  boolean writes() {
    return true;
  }

  @Override
  void write() {}

  @Override
  boolean mayRead() {
    return board.haveAllArrived();
  }

  @Override
  void read() {
    boolean _ = allAreSound();
  }
}
