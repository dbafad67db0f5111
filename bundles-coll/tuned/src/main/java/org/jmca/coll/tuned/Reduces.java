package org.jmca.coll.tuned;

import java.util.Objects;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;
import org.jspecify.annotations.Nullable;

/** The algorithms of reduce. */
final class Reduces {
  private Reduces() {}

  static boolean plan(
      Choice choice,
      Call call,
      Schedule schedule,
      Tree tree,
      Hypercube cube,
      PartialResult partial) {
    Algorithm algorithm = choice.algorithm();
    Data input = schedule.input();
    int root = call.root();
    Data output = call.isRoot() ? schedule.output() : null;
    if (algorithm == Algorithm.RABENSEIFNER) {
      if (input.count() < cube.corners) {
        return false;
      }
      rabenseifner(call, schedule, cube, partial, output);
      return true;
    }
    if (!call.op().isCommutative()
        && algorithm != Algorithm.LINEAR
        && algorithm != Algorithm.IN_ORDER_BINARY) {
      return false;
    }
    switch (algorithm) {
      case LINEAR -> flat(call, tree, root);
      case CHAIN -> tree.chains(root, choice.width());
      case PIPELINE -> tree.chains(root, 1);
      case BINARY -> tree.binary(root);
      case BINOMIAL -> tree.knomial(root, 2);
      case KNOMIAL -> tree.knomial(root, Math.max(2, choice.width()));
      default -> tree.inOrder();
    }
    up(choice, call, schedule, tree, input, output, root);
    return true;
  }

  /** The flat tree that suits the call's operation. */
  static Tree flat(Call call, Tree tree, int root) {
    return tree.flat(call.op().isCommutative() ? root : call.size() - 1);
  }

  /** The deep tree that suits the call's operation. */
  static Tree deep(Call call, Tree tree, int root) {
    return call.op().isCommutative() ? tree.knomial(root, 2) : tree.inOrder();
  }

  /**
   * Reduces up a tree, segment by segment. If the top is not the root, it passes the result on.
   *
   * @param output where the root gets the result; on other ranks, memory to work in or null
   */
  static void up(
      Choice choice,
      Call call,
      Schedule schedule,
      Tree tree,
      Data input,
      @Nullable Data output,
      int root) {
    int segments = choice.segments(input.bytes(), input.count());
    Data sum = input;
    if (tree.childCount() > 0) {
      sum = output == null ? schedule.scratchLike(input) : output;
    }
    // The first child's segment can land in the sum itself, which saves copying the input there.
    boolean lands = call.op().isCommutative() && !sum.isAt(input);
    Data incoming =
        tree.childCount() > (lands ? 1 : 0) ? schedule.scratchLike(input.part(0, segments)) : sum;
    for (int segment = 0; segment < segments; segment++) {
      Data own = input.part(segment, segments);
      Data part = sum.part(segment, segments);
      if (lands) {
        schedule.receiveAndAwait(tree.child(0), part);
        schedule.reduce(own, part);
      } else {
        schedule.copy(own, part);
      }
      for (int i = lands ? 1 : 0; i < tree.childCount(); i++) {
        Data theirs = incoming.slice(0, part.count());
        schedule.receiveAndAwait(tree.child(i), theirs);
        schedule.reduce(theirs, part);
      }
      schedule.send(tree.parent(), part);
      if ((segment + 1) % choice.window() == 0) {
        schedule.await();
      }
    }
    schedule.await();
    handOver(
        call,
        schedule,
        tree.top(),
        root,
        call.rank() == root ? Objects.requireNonNull(output) : sum);
  }

  /** Scatters the reduction over the corners, and gathers the parts at the root's. */
  private static void rabenseifner(
      Call call, Schedule schedule, Hypercube cube, PartialResult partial, @Nullable Data output) {
    Data input = schedule.input();
    Data result = output != null ? output : cube.sitsOut ? input : schedule.scratchLike(input);
    int goal = cube.cornerOf(call.root());
    if (partial.begin(call, schedule, input, result).enter(cube)) {
      partial.scatterOver(cube);
      int first = cube.mirror(cube.corner);
      for (int bit = cube.corners / 2, width = 1; bit > 0; bit /= 2, width *= 2) {
        if (((cube.corner ^ goal) & bit) != 0) {
          schedule.send(cube.across(bit), result.parts(first, first + width, cube.corners));
          break;
        }
        int theirs = first ^ width;
        schedule.receiveAndAwait(
            cube.across(bit), result.parts(theirs, theirs + width, cube.corners));
        first &= theirs;
      }
    }
    handOver(call, schedule, cube.rankAt(goal), call.root(), result);
  }

  private static void handOver(Call call, Schedule schedule, int holder, int root, Data result) {
    if (holder != root && call.rank() == holder) {
      schedule.sendAndAwait(root, result);
    } else if (holder != root && call.rank() == root) {
      schedule.receiveAndAwait(holder, result);
    }
  }
}
