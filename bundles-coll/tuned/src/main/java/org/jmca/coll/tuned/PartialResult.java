package org.jmca.coll.tuned;

import org.jmca.spi.Communicator;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.op.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * A partial result that takes in those of other ranks. It moves from the input to a target and a
 * spare vector in such a way that operands keep their order and are hardly ever copied.
 */
@SuppressWarnings("NullAway.Init") // begin comes first in each call
final class PartialResult {
  private Schedule schedule;
  private boolean anyOrder;
  private Data value;
  private Data target;
  private @Nullable Data spare;

  /** The input is never written, unless it is at the target. */
  PartialResult begin(Call call, Schedule newSchedule, Data input, Data newTarget) {
    schedule = newSchedule;
    anyOrder = givesSameBitsInAnyOrder(call.op());
    target = newTarget;
    value = input.isAt(target) ? target : input;
    spare = null;
    return this;
  }

  /** A user's operation may commute only up to rounding, and a location only up to signed zeros. */
  private static boolean givesSameBitsInAnyOrder(Reduction op) {
    return op instanceof Predefined && op != Predefined.MINLOC && op != Predefined.MAXLOC;
  }

  /** The vector that now holds it. Only the range that was last taken in is valid. */
  Data value() {
    return value;
  }

  /** Receives a range of a peer's partial result, waits for all transfers, and combines the two. */
  void takeIn(int peer, boolean peerIsLower, long from, long to) {
    boolean writable = value == target || value == spare;
    if (!writable && peerIsLower && !anyOrder) {
      schedule.copy(value.slice(from, to), target.slice(from, to));
      value = target;
      writable = true;
    }
    Data other = value == target ? spare() : target;
    Data ours = value.slice(from, to);
    Data theirs = other.slice(from, to);
    schedule.receiveAndAwait(peer, theirs);
    if (writable && (peerIsLower || anyOrder)) {
      schedule.reduce(theirs, ours);
    } else {
      schedule.reduce(ours, theirs);
      value = other;
    }
  }

  /**
   * A rank that sits out gives its whole input to its mate. Returns whether this one takes part.
   */
  boolean enter(Hypercube cube) {
    if (cube.sitsOut) {
      schedule.sendAndAwait(cube.mate, value);
    } else if (cube.mate != Communicator.PROC_NULL) {
      takeIn(cube.mate, true, 0, value.count());
    }
    return !cube.sitsOut;
  }

  /**
   * Halves the vector along each edge, nearest first so that the ranks stay in order. This corner
   * ends with the part of the target that has the number of its mirror.
   */
  void scatterOver(Hypercube cube) {
    int first = 0;
    for (int bit = 1, width = cube.corners / 2; width > 0; bit *= 2, width /= 2) {
      boolean upper = (cube.corner & bit) != 0;
      int given = upper ? first : first + width;
      first = upper ? first + width : first;
      schedule.send(cube.across(bit), value.parts(given, given + width, cube.corners));
      takeIn(
          cube.across(bit),
          upper,
          value.startOfPart(first, cube.corners),
          value.startOfPart(first + width, cube.corners));
    }
    schedule.copy(value.part(first, cube.corners), target.part(first, cube.corners));
  }

  private Data spare() {
    if (spare == null) {
      spare = schedule.scratchLike(target);
    }
    return spare;
  }
}
