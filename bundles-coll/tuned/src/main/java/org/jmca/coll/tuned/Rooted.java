package org.jmca.coll.tuned;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.datatype.TypeMap;

/** The algorithms of gather and scatter. A place is a rank counted from the root. */
final class Rooted {
  private Rooted() {}

  static boolean gather(Choice choice, Call call, Schedule schedule, long bytes) {
    if (choice.algorithm() == Algorithm.BINOMIAL) {
      return binomialGather(call, schedule, bytes);
    }
    // With linear_sync a rank sends only when asked, so the root never holds unexpected data.
    boolean asked = choice.algorithm() == Algorithm.LINEAR_SYNC;
    if (!call.isRoot()) {
      if (asked) {
        schedule.receiveAndAwait(call.root(), schedule.nothing());
      }
      schedule.send(call.root(), schedule.input());
      return true;
    }
    for (int place = 1; place < call.size(); place++) {
      int peer = call.rankAfter(place);
      schedule.receive(peer, schedule.output(peer));
      if (asked) {
        schedule.send(peer, schedule.nothing());
        if (place % choice.window() == 0) {
          schedule.await();
        }
      }
    }
    schedule.copy(schedule.input(), schedule.output(call.rank()));
    return true;
  }

  static boolean scatter(Choice choice, Call call, Schedule schedule, long bytes) {
    if (choice.algorithm() == Algorithm.BINOMIAL) {
      return binomialScatter(call, schedule, bytes);
    }
    if (!call.isRoot()) {
      schedule.receive(call.root(), schedule.output());
      return true;
    }
    for (int place = 1; place < call.size(); place++) {
      int peer = call.rankAfter(place);
      schedule.send(peer, schedule.input(peer));
      if (choice.algorithm() == Algorithm.LINEAR_NB && place % choice.window() == 0) {
        schedule.await();
      }
    }
    schedule.copy(schedule.input(call.rank()), schedule.output());
    return true;
  }

  /** A rank holds its subtree's blocks, which is far more than its buffer: only for little data. */
  private static boolean binomialGather(Call call, Schedule schedule, long bytes) {
    if (bytes > Schedule.SPARE_BYTES) {
      return false;
    }
    int held = subtree(call);
    Data blocks = schedule.scratch(bytes / call.size() * held, TypeMap.BYTE);
    for (int bit = 1; bit < held; bit *= 2) {
      schedule.receive(call.rankAfter(bit), blocks.parts(bit, Math.min(2 * bit, held), held));
    }
    schedule.copy(
        schedule.input(), call.isRoot() ? schedule.output(call.rank()) : blocks.part(0, held));
    schedule.await();
    if (call.isRoot()) {
      for (int place = 1; place < held; place++) {
        schedule.copy(blocks.part(place, held), schedule.output(call.rankAfter(place)));
      }
    } else {
      schedule.send(parent(call), blocks);
    }
    return true;
  }

  private static boolean binomialScatter(Call call, Schedule schedule, long bytes) {
    if (bytes > Schedule.SPARE_BYTES) {
      return false;
    }
    int size = call.size();
    Data blocks = schedule.scratch(bytes, TypeMap.BYTE);
    for (int place = 1; call.isRoot() && place < size; place++) {
      schedule.copy(schedule.input(call.rankAfter(place)), blocks.part(place, size));
    }
    scatterParts(call, schedule, blocks);
    Data own = call.isRoot() ? schedule.input(call.rank()) : blocks.part(place(call), size);
    schedule.copy(own, schedule.output());
    return true;
  }

  /** Sends the root's data down a binomial tree, so that each rank has the part of its place. */
  static void scatterParts(Call call, Schedule schedule, Data data) {
    int size = call.size();
    int place = place(call);
    int held = subtree(call);
    if (place > 0) {
      schedule.receiveAndAwait(parent(call), data.parts(place, place + held, size));
    }
    for (int bit = Integer.highestOneBit(held - 1); bit > 0; bit /= 2) {
      int end = place + Math.min(2 * bit, held);
      schedule.send(call.rankAfter(bit), data.parts(place + bit, end, size));
    }
    schedule.await();
  }

  static int place(Call call) {
    return call.rankAfter(-call.root());
  }

  private static int parent(Call call) {
    return call.rankAfter(-Integer.lowestOneBit(place(call)));
  }

  /** The ranks in this one's binomial subtree. */
  private static int subtree(Call call) {
    int place = place(call);
    return place == 0 ? call.size() : Math.min(Integer.lowestOneBit(place), call.size() - place);
  }
}
