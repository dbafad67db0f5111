package org.jmca.coll.tuned;

import org.jmca.spi.Communicator;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;

/** The algorithms of scan and exScan. An exScan is a scan of the inputs moved up by one rank. */
final class Scans {
  private Scans() {}

  static boolean plan(Choice choice, Call call, Schedule schedule) {
    int rank = call.rank();
    int lowest = call.collective() == Collective.EXSCAN ? 1 : 0;
    Data input = schedule.input();
    if (rank < lowest) {
      schedule.send(1, input);
      return true;
    }
    Data output = schedule.output();
    if (lowest == 0) {
      schedule.copy(input, output);
    } else {
      boolean clashes = input.isAt(output) && rank < call.size() - 1;
      Data landing = clashes ? schedule.scratchLike(output) : output;
      schedule.exchange(above(call, 1), input, rank - 1, landing);
      schedule.copy(landing, output);
    }
    if (choice.algorithm() == Algorithm.LINEAR) {
      pipeline(call, schedule, output, lowest, choice.segments(output.bytes(), output.count()));
    } else {
      recursiveDoubling(call, schedule, output, lowest);
    }
    return true;
  }

  private static void pipeline(Call call, Schedule schedule, Data value, int lowest, int segments) {
    Data prefix = call.rank() > lowest ? schedule.scratchLike(value.part(0, segments)) : null;
    for (int segment = 0; segment < segments; segment++) {
      Data part = value.part(segment, segments);
      if (prefix != null) {
        Data theirs = prefix.slice(0, part.count());
        schedule.receiveAndAwait(call.rank() - 1, theirs);
        schedule.reduce(theirs, part);
      } else {
        schedule.await();
      }
      schedule.send(above(call, 1), part);
    }
  }

  private static void recursiveDoubling(Call call, Schedule schedule, Data value, int lowest) {
    Data prefix = call.rank() > lowest ? schedule.scratchLike(value) : value;
    for (int distance = 1; distance < call.size() - lowest; distance *= 2) {
      schedule.send(above(call, distance), value);
      if (call.rank() - distance >= lowest) {
        schedule.receiveAndAwait(call.rank() - distance, prefix);
        schedule.reduce(prefix, value);
      }
    }
  }

  private static int above(Call call, int distance) {
    int peer = call.rank() + distance;
    return peer < call.size() ? peer : Communicator.PROC_NULL;
  }
}
