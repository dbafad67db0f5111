package org.jmca.coll.sm;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Schedule;

/** One round: every member writes all of its data, and reduces everybody's. */
final class ShortAllReduce extends Reduction {
  ShortAllReduce(SharedLanes shared) {
    super(shared);
  }

  void plan(Call call, Schedule schedule) {
    begin(call, schedule, true, false);
    reserveSpare(schedule, total);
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
    offer(0, 0, total);
  }

  @Override
  void read() {
    if (allAreSound()) {
      foldWithOwn(0, 0, total);
    }
  }
}
