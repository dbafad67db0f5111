package org.jmca.coll.tuned;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;

/** The algorithms of reduceScatter and reduceScatterBlock. */
final class ReduceScatters {
  private ReduceScatters() {}

  static boolean plan(
      Choice choice,
      Call call,
      Schedule schedule,
      Tree tree,
      Hypercube cube,
      PartialResult partial) {
    Algorithm algorithm = choice.algorithm();
    boolean halves = algorithm == Algorithm.RECURSIVE_HALVING;
    if ((halves || algorithm == Algorithm.RING) && !call.op().isCommutative()) {
      return false;
    }
    // Between two ranks halving is the ring, which needs no scratch.
    if (algorithm == Algorithm.RING || (halves && call.size() == 2)) {
      ring(call, schedule);
      return true;
    }
    Data input = schedule.allInput();
    Data result = schedule.scratchLike(input);
    if (halves || algorithm == Algorithm.BUTTERFLY) {
      halve(call, schedule, cube, partial.begin(call, schedule, input, result), !halves);
    } else if (algorithm == Algorithm.RECURSIVE_DOUBLING) {
      partial.begin(call, schedule, input, result);
      AllReduces.recursiveDoubling(schedule, cube, partial, result);
      deliver(call, schedule, result, call.rank(), call.rank() + 1, call.rank());
    } else {
      int top = Reduces.deep(call, tree, 0).top();
      Reduces.up(choice, call, schedule, tree, input, result, top);
      deliver(call, schedule, result, 0, call.rank() == top ? call.size() : 0, top);
    }
    return true;
  }

  /**
   * Halves the vector along each edge of the cube. Starting with the farthest edge leaves each
   * corner with its own blocks. The butterfly starts with the nearest, which keeps the ranks in
   * order, and leaves each corner with its mirror's.
   */
  private static void halve(
      Call call, Schedule schedule, Hypercube cube, PartialResult partial, boolean butterfly) {
    int holder = cube.rankAt(butterfly ? cube.mirror(cube.corner) : cube.corner);
    if (!partial.enter(cube)) {
      schedule.receive(holder, schedule.output());
      return;
    }
    int first = 0;
    for (int width = cube.corners / 2; width > 0; width /= 2) {
      int bit = butterfly ? cube.mirror(width) : width;
      boolean upper = (cube.corner & bit) != 0;
      long low = bound(call, cube, first);
      long middle = bound(call, cube, first + width);
      long high = bound(call, cube, first + 2 * width);
      schedule.send(
          cube.across(bit), partial.value().slice(upper ? low : middle, upper ? middle : high));
      partial.takeIn(cube.across(bit), upper, upper ? middle : low, upper ? high : middle);
      first += upper ? width : 0;
    }
    deliver(
        call,
        schedule,
        partial.value(),
        cube.firstRankOf(first),
        cube.firstRankOf(first + 1),
        holder);
  }

  private static long bound(Call call, Hypercube cube, int corner) {
    return call.input().countBefore(cube.firstRankOf(corner));
  }

  /** Gives some ranks their blocks of the result, and gets this rank's own from its holder. */
  private static void deliver(
      Call call, Schedule schedule, Data result, int firstRank, int endRank, int holder) {
    long start = call.input().countBefore(firstRank);
    for (int peer = firstRank; peer < endRank; peer++) {
      Data block = result.slice(start, start + call.input().count(peer));
      start += block.count();
      if (peer == call.rank()) {
        schedule.copy(block, schedule.output());
      } else {
        schedule.send(peer, block);
      }
    }
    if (holder != call.rank()) {
      schedule.receive(holder, schedule.output());
    }
  }

  private static void ring(Call call, Schedule schedule) {
    int size = call.size();
    Data output = schedule.output();
    boolean inPlace = output.isAt(schedule.input());
    long longest = 0;
    for (int block = 0; block < size; block++) {
      longest = Math.max(longest, call.input().count(block));
    }
    int buffers = Math.min(2, inPlace ? size - 1 : size - 2);
    Data spare = schedule.scratch(buffers * longest, output.type());
    Data onward = schedule.input(call.rankAfter(-1));
    for (int step = 1; step < size; step++) {
      Data own = schedule.input(call.rankAfter(-step - 1));
      long start = (step - 1) % 2 * longest;
      Data sum = (step == size - 1 && !inPlace) ? output : spare.slice(start, start + own.count());
      schedule.exchange(call.rankAfter(1), onward, call.rankAfter(-1), sum);
      schedule.reduce(own, sum);
      onward = sum;
    }
    schedule.copy(onward, output);
  }
}
