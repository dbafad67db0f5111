package org.jmca.coll.basic;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;

/** The functions that reduce. They take the operands one by one, in the order of their ranks. */
final class Reductions {
  private Reductions() {}

  static void reduce(Call call, Schedule schedule) {
    if (call.isRoot()) {
      fold(call, schedule, schedule.input(), schedule.output());
    } else {
      schedule.sendAndAwait(call.root(), schedule.input());
    }
  }

  static void allReduce(Call call, Schedule schedule) {
    reduce(call, schedule);
    Movements.bcast(call, schedule, schedule.output());
  }

  static void reduceScatter(Call call, Schedule schedule) {
    Data output = schedule.output();
    Data result = output.isAt(schedule.input()) ? schedule.scratchLike(output) : output;
    for (int peer = 0; peer < call.size(); peer++) {
      if (peer == call.rank()) {
        fold(call, schedule, schedule.input(peer), result);
      } else {
        schedule.send(peer, schedule.input(peer));
      }
    }
    schedule.await();
    schedule.copy(result, output);
  }

  static void scan(Call call, Schedule schedule) {
    Data output = schedule.output();
    schedule.copy(schedule.input(), output);
    if (call.rank() > 0) {
      Data prefix = schedule.scratchLike(output);
      schedule.receiveAndAwait(call.rank() - 1, prefix);
      schedule.reduce(prefix, output);
    }
    if (call.rank() < call.size() - 1) {
      schedule.send(call.rank() + 1, output);
    }
  }

  static void exScan(Call call, Schedule schedule) {
    int rank = call.rank();
    boolean last = rank == call.size() - 1;
    Data onward = schedule.input();
    if (rank > 0 && !last) {
      onward = schedule.scratchLike(onward);
      schedule.copy(schedule.input(), onward);
    }
    if (rank > 0) {
      schedule.receiveAndAwait(rank - 1, schedule.output());
    }
    if (!last) {
      if (rank > 0) {
        schedule.reduce(schedule.output(), onward);
      }
      schedule.send(rank + 1, onward);
    }
  }

  /** Starts from the highest rank, because an operation leaves its result in the right operand. */
  private static void fold(Call call, Schedule schedule, Data input, Data result) {
    int rank = call.rank();
    int last = call.size() - 1;
    Data own = input;
    if (rank == last) {
      schedule.copy(input, result);
    } else {
      if (input.isAt(result)) {
        own = schedule.scratchLike(input);
        schedule.copy(input, own);
      }
      schedule.receiveAndAwait(last, result);
    }
    Data incoming = null;
    for (int peer = last - 1; peer >= 0; peer--) {
      if (peer == rank) {
        schedule.reduce(own, result);
      } else {
        incoming = incoming == null ? schedule.scratchLike(result) : incoming;
        schedule.receiveAndAwait(peer, incoming);
        schedule.reduce(incoming, result);
      }
    }
  }
}
