package example.chain;

import org.jmca.base.Log;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Planner;
import org.jmca.spi.coll.Schedule;

/** Each rank receives from the one before it, and sends to the one after it. */
record ChainModule(long minBytes, Log log) implements CollModule {
  @Override
  public boolean provides(Collective collective) {
    return collective == Collective.BCAST;
  }

  @Override
  public void plan(Call call, Schedule schedule, Planner next) {
    Data buffer = schedule.buffer();
    if (buffer.bytes() < minBytes) {
      next.plan(call, schedule);
      return;
    }
    if (log.isDebugEnabled()) {
      log.debug("passing on " + buffer.bytes() + " bytes");
    }
    if (!call.isRoot()) {
      schedule.receiveAndAwait(call.rankAfter(-1), buffer);
    }
    if (call.rankAfter(1) != call.root()) {
      schedule.send(call.rankAfter(1), buffer);
    }
  }
}
