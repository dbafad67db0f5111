package org.jmca.coll.tuned;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;

/** The algorithms of barrier. */
final class Barriers {
  private Barriers() {}

  static boolean plan(Choice choice, Call call, Schedule schedule, Tree tree, Hypercube cube) {
    Data signal = schedule.nothing();
    switch (choice.algorithm()) {
      case LINEAR -> upAndDown(schedule, tree.flat(0), signal);
      case TREE -> upAndDown(schedule, tree.knomial(0, 2), signal);
      case DOUBLE_RING -> doubleRing(call, schedule, signal);
      case RECURSIVE_DOUBLING -> recursiveDoubling(schedule, cube, signal);
      case BRUCK -> bruck(call, schedule, signal);
      default -> {
        if (call.size() != 2) {
          return false;
        }
        schedule.exchange(1 - call.rank(), signal, 1 - call.rank(), signal);
      }
    }
    return true;
  }

  private static void upAndDown(Schedule schedule, Tree tree, Data signal) {
    for (int i = 0; i < tree.childCount(); i++) {
      schedule.receive(tree.child(i), signal);
    }
    schedule.await();
    schedule.send(tree.parent(), signal);
    Bcasts.down(schedule, tree, signal, 1);
  }

  private static void doubleRing(Call call, Schedule schedule, Data signal) {
    for (int lap = 0; lap < 2; lap++) {
      if (call.rank() == 0) {
        schedule.exchange(call.rankAfter(1), signal, call.rankAfter(-1), signal);
      } else {
        schedule.receiveAndAwait(call.rankAfter(-1), signal);
        schedule.send(call.rankAfter(1), signal);
      }
    }
  }

  private static void recursiveDoubling(Schedule schedule, Hypercube cube, Data signal) {
    if (cube.sitsOut) {
      schedule.exchange(cube.mate, signal, cube.mate, signal);
      return;
    }
    schedule.receiveAndAwait(cube.mate, signal);
    for (int bit = 1; bit < cube.corners; bit *= 2) {
      schedule.exchange(cube.across(bit), signal, cube.across(bit), signal);
    }
    schedule.send(cube.mate, signal);
  }

  private static void bruck(Call call, Schedule schedule, Data signal) {
    for (int distance = 1; distance < call.size(); distance *= 2) {
      schedule.exchange(call.rankAfter(distance), signal, call.rankAfter(-distance), signal);
    }
  }
}
