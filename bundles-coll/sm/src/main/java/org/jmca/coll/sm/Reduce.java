package org.jmca.coll.sm;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Schedule;

/** The others write a piece in each round, and may run ahead. The root reduces them all. */
final class Reduce extends Reduction {
  private boolean isRoot;

  Reduce(SharedLanes shared) {
    super(shared);
  }

  void plan(Call call, Schedule schedule) {
    isRoot = call.isRoot();
    begin(call, schedule, isRoot, call.input().bytes(0) > SharedLanes.PIECE);
    if (isRoot) {
      reserveSpare(schedule, piece());
    }
  }

  @Override
  boolean writes() {
    return !isRoot;
  }

  @Override
  boolean reads() {
    return isRoot;
  }

  @Override
  void write() {
    offer(done, 0, piece());
  }

  @Override
  void read() {
    if (isRoot && allAreSound()) {
      foldWithOwn(0, done, piece());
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

  private long piece() {
    return Math.min(total - done, SharedLanes.PIECE);
  }
}
