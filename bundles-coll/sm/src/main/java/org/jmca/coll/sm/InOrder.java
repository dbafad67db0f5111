package org.jmca.coll.sm;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.op.Predefined;

/**
 * A reduction by messages, in the order that {@link Reduction} has. It serves while there are no
 * lanes, so that a sum of floating-point numbers does not change its bits in mid-run.
 */
final class InOrder {
  private InOrder() {}

  static boolean matters(Call call) {
    if (call.size() == 2 || (call.op() != Predefined.SUM && call.op() != Predefined.PROD)) {
      return false;
    }
    Primitive kind = call.input().type(0).primitive();
    return kind == Primitive.DOUBLE
        || kind == Primitive.FLOAT
        || kind == Primitive.DOUBLE_COMPLEX
        || kind == Primitive.FLOAT_COMPLEX;
  }

  static void plan(Call call, Schedule schedule) {
    boolean toAll = call.collective() == Collective.ALLREDUCE;
    if (!call.isRoot()) {
      schedule.sendAndAwait(call.root(), schedule.input());
      if (toAll) {
        schedule.receive(call.root(), schedule.output());
      }
      return;
    }
    Data sum = schedule.scratchLike(schedule.input());
    Data theirs = schedule.scratchLike(sum);
    for (int member = call.size() - 1; member >= 0; member--) {
      Data values = member == call.rank() ? schedule.input() : theirs;
      if (member != call.rank()) {
        schedule.receiveAndAwait(member, theirs);
      }
      if (member == call.size() - 1) {
        schedule.copy(values, sum);
      } else {
        schedule.reduce(values, sum);
      }
    }
    schedule.copy(sum, schedule.output());
    for (int member = 1; toAll && member < call.size(); member++) {
      schedule.send(member, sum);
    }
  }
}
