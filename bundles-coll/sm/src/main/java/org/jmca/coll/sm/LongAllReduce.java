package org.jmca.coll.sm;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Schedule;

/**
 * Cuts each piece into one part per member, which that member reduces. A lane carries the writer's
 * values for the others' parts and, in the place of its own part, its result of the round before.
 */
final class LongAllReduce extends Reduction {
  private static final int LINE = 64;

  private final int part;
  private final int piece;

  LongAllReduce(SharedLanes shared) {
    super(shared);
    part = (SharedLanes.PIECE / shared.size) & -LINE;
    piece = part * shared.size;
  }

  void plan(Call call, Schedule schedule) {
    begin(call, schedule, true, true);
    reserveSpare(schedule, part);
  }

  @Override
  boolean writes() {
    return true;
  }

  @Override
  boolean reads() {
    return true;
  }

  @Override
  void write() {
    for (int owner = 0; owner < shared.size; owner++) {
      long inLane = (long) owner * part;
      if (owner != shared.rank && partAt(done + inLane) > 0) {
        offer(done + inLane, inLane, partAt(done + inLane));
      }
    }
    long inLane = (long) shared.rank * part;
    long before = done - piece + inLane;
    if (done > 0 && partAt(before) > 0) {
      long at = shared.data(shared.rank, total) + inLane;
      shared.memory.put(at, output.base(), output.offset() + before, partAt(before));
    }
  }

  @Override
  void read() {
    if (!allAreSound()) {
      return;
    }
    for (int owner = 0; owner < shared.size; owner++) {
      long inLane = (long) owner * part;
      long position = owner == shared.rank ? done + inLane : done - piece + inLane;
      long bytes = position < 0 ? 0 : partAt(position);
      if (bytes > 0 && owner == shared.rank) {
        foldWithOwn(inLane, position, bytes);
      } else if (bytes > 0) {
        long at = shared.data(owner, total) + inLane;
        shared.memory.get(at, output.base(), output.offset() + position, bytes);
      }
    }
  }

  @Override
  void advance() {
    done += piece;
  }

  @Override
  boolean hasPiecesLeft() {
    return done - piece < total;
  }

  private long partAt(long position) {
    return Math.clamp(total - position, 0, part);
  }
}
