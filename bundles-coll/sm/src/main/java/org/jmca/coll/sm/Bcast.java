package org.jmca.coll.sm;

import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;

/** The root writes a piece in each round, and may run ahead. */
final class Bcast extends Rounds {
  @SuppressWarnings("NullAway.Init") // set by plan
  private Data buffer;

  private int root;
  private long total;
  private long done;

  Bcast(SharedLanes board) {
    super(board);
  }

  void plan(Schedule schedule, int newRoot) {
    buffer = schedule.buffer();
    root = newRoot;
    total = buffer.bytes();
    done = 0;
    begin(schedule, total > SharedLanes.PIECE);
  }

  @Override
  boolean writes() {
    return board.rank == root;
  }

  @Override
  void write() {
    long at = board.data(root, total);
    buffer.type().pack(buffer.base(), buffer.offset(), done, board.memory, at, piece());
  }

  @Override
  boolean mayRead() {
    return writes() || board.hasArrived(root);
  }

  @Override
  void read() {
    if (!writes() && isSound(root) && total > 0) {
      long at = board.data(root, total);
      buffer.type().unpack(buffer.base(), buffer.offset(), done, board.memory, at, piece());
    }
  }

  @Override
  void advance() {
    done += SharedLanes.PIECE;
  }

  @Override
  boolean hasPiecesLeft() {
    return done < total;
  }

  private int piece() {
    return Math.clamp(total - done, 0, SharedLanes.PIECE);
  }
}
