package org.jmca.coll.self;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Planner;
import org.jmca.spi.coll.Schedule;

final class SelfModule implements CollModule {
  @Override
  public boolean provides(Collective collective) {
    return !collective.isNeighbourly();
  }

  @Override
  public void plan(Call call, Schedule schedule, Planner next) {
    // A barrier, a bcast and an exScan have no output here, or one that is the input.
    if (call.output().size() > 0) {
      schedule.copy(schedule.input(), schedule.output());
    }
  }
}
