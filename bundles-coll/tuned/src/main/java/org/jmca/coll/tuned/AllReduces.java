package org.jmca.coll.tuned;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;

/**
 * The algorithms of allReduce. In each, an element is either computed on one rank and copied, or
 * computed from the same operands in the same order everywhere, so all ranks get the same bits.
 */
final class AllReduces {
  private AllReduces() {}

  static boolean plan(
      Choice choice,
      Call call,
      Schedule schedule,
      Tree tree,
      Hypercube cube,
      PartialResult partial) {
    Data input = schedule.input();
    Data output = schedule.output();
    if (!canServe(choice.algorithm(), call, input)) {
      return false;
    }
    switch (choice.algorithm()) {
      case RECURSIVE_DOUBLING ->
          recursiveDoubling(schedule, cube, partial.begin(call, schedule, input, output), output);
      case RING -> ring(call, schedule, input, output, 1);
      case SEGMENTED_RING -> {
        int size = call.size();
        int rounds = choice.segments(input.bytes() / size, input.count() / size);
        ring(call, schedule, input, output, rounds);
      }
      case RABENSEIFNER ->
          rabenseifner(schedule, cube, partial.begin(call, schedule, input, output), output);
      case BASIC_LINEAR -> reduceAndBcast(choice, call, schedule, Reduces.flat(call, tree, 0));
      case NONOVERLAPPING -> reduceAndBcast(choice, call, schedule, Reduces.deep(call, tree, 0));
      default -> allGatherAndReduce(call, schedule, input, output);
    }
    return true;
  }

  private static boolean canServe(Algorithm algorithm, Call call, Data input) {
    return switch (algorithm) {
      case RING, SEGMENTED_RING -> call.op().isCommutative() && input.count() >= call.size();
      case RABENSEIFNER -> input.count() >= Integer.highestOneBit(call.size());
      case ALLGATHER_REDUCE ->
          input.type().span(input.count()) <= Schedule.SPARE_BYTES / call.size();
      default -> true;
    };
  }

  static void recursiveDoubling(
      Schedule schedule, Hypercube cube, PartialResult partial, Data output) {
    if (partial.enter(cube)) {
      for (int bit = 1; bit < cube.corners; bit *= 2) {
        schedule.send(cube.across(bit), partial.value());
        partial.takeIn(cube.across(bit), (cube.corner & bit) != 0, 0, output.count());
      }
      schedule.copy(partial.value(), output);
    }
    leave(schedule, cube, output);
  }

  private static void rabenseifner(
      Schedule schedule, Hypercube cube, PartialResult partial, Data output) {
    if (partial.enter(cube)) {
      partial.scatterOver(cube);
      int ours = cube.mirror(cube.corner);
      for (int bit = cube.corners / 2, width = 1; bit > 0; bit /= 2, width *= 2) {
        int theirs = ours ^ width;
        schedule.send(cube.across(bit), output.parts(ours, ours + width, cube.corners));
        schedule.receiveAndAwait(
            cube.across(bit), output.parts(theirs, theirs + width, cube.corners));
        ours &= theirs;
      }
    }
    leave(schedule, cube, output);
  }

  private static void leave(Schedule schedule, Hypercube cube, Data output) {
    if (cube.sitsOut) {
      schedule.receiveAndAwait(cube.mate, output);
    } else {
      schedule.send(cube.mate, output);
    }
  }

  /** Each round reduces and spreads a stretch of the vector that is short enough to stay cached. */
  private static void ring(Call call, Schedule schedule, Data input, Data output, int rounds) {
    int size = call.size();
    int left = call.rankAfter(-1);
    int right = call.rankAfter(1);
    Data incoming =
        input.isAt(output) ? schedule.scratchLike(input.part(0, rounds).part(0, size)) : null;
    for (int round = 0; round < rounds; round++) {
      Data own = input.part(round, rounds);
      Data result = output.part(round, rounds);
      Data onward = own.part(call.rank(), size);
      for (int step = 1; step < size; step++) {
        int index = call.rankAfter(-step);
        Data sum = result.part(index, size);
        Data landing = incoming == null ? sum : incoming.slice(0, sum.count());
        schedule.exchange(right, onward, left, landing);
        schedule.reduce(incoming == null ? own.part(index, size) : landing, sum);
        onward = sum;
      }
      AllGathers.passParts(schedule, result, right, size, left, right);
    }
  }

  private static void reduceAndBcast(Choice choice, Call call, Schedule schedule, Tree tree) {
    Data output = schedule.output();
    Reduces.up(choice, call, schedule, tree, schedule.input(), output, tree.top());
    Bcasts.down(schedule, tree, output, choice.segments(output.bytes(), output.count()));
  }

  private static void allGatherAndReduce(Call call, Schedule schedule, Data input, Data output) {
    int size = call.size();
    Data all = schedule.scratch(input.count() * size, input.type());
    for (int distance = 1; distance < size; distance++) {
      schedule.send(call.rankAfter(distance), input);
      schedule.receive(call.rankAfter(-distance), all.part(call.rankAfter(-distance), size));
    }
    schedule.copy(input, all.part(call.rank(), size));
    schedule.await();
    schedule.copy(all.part(size - 1, size), output);
    for (int peer = size - 2; peer >= 0; peer--) {
      schedule.reduce(all.part(peer, size), output);
    }
  }
}
