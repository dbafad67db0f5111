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

  Bcast(SharedLanes shared) {
    super(shared);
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
    return shared.rank == root;
  }

  @Override
  void write() {
    long at = shared.data(root, total);
    buffer.type().pack(buffer.base(), buffer.offset(), done, shared.memory, at, piece());
  }

  @Override
  boolean mayRead() {
    return writes() || shared.hasArrived(root);
  }

  @Override
  void read() {
    if (!writes() && isSound(root) && total > 0) {
      long at = shared.data(root, total);
      buffer.type().unpack(buffer.base(), buffer.offset(), done, shared.memory, at, piece());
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
