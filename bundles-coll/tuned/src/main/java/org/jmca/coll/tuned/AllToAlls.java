package org.jmca.coll.tuned;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.datatype.TypeMap;

/** The algorithms of allToAll and allToAllv. */
final class AllToAlls {
  private AllToAlls() {}

  static boolean plan(Choice choice, Call call, Schedule schedule) {
    Algorithm algorithm = choice.algorithm();
    if ((algorithm == Algorithm.TWO_PROC && call.size() != 2)
        || (algorithm == Algorithm.MODIFIED_BRUCK && !fitsBruck(call))) {
      return false;
    }
    switch (algorithm) {
      case MODIFIED_BRUCK -> bruck(call, schedule);
      case PAIRWISE -> direct(call, schedule, 1);
      case LINEAR_SYNC -> direct(call, schedule, choice.window());
      default -> direct(call, schedule, call.size());
    }
    return true;
  }

  /** It holds the blocks twice over, and a call in place once more. */
  static boolean fitsBruck(Call call) {
    return call.output().totalBytes() <= Schedule.SPARE_BYTES;
  }

  /** Exchanges with so many peers at a time. */
  private static void direct(Call call, Schedule schedule, int window) {
    for (int distance = 1; distance < call.size(); distance++) {
      int destination = call.rankAfter(distance);
      int source = call.rankAfter(-distance);
      schedule.send(destination, schedule.input(destination));
      schedule.receive(source, schedule.output(source));
      if (distance < call.size() - 1 && distance % window == 0) {
        schedule.await();
      }
    }
    schedule.copy(schedule.input(call.rank()), schedule.output(call.rank()));
  }

  /** A block that has to go a distance makes one hop for each bit of that distance. */
  private static void bruck(Call call, Schedule schedule) {
    int size = call.size();
    long each = call.output().bytes(0);
    Data byDistance = schedule.scratch(each * size, TypeMap.BYTE);
    Data outgoing = schedule.scratch(each * (size / 2), TypeMap.BYTE);
    Data incoming = schedule.scratchLike(outgoing);
    for (int distance = 0; distance < size; distance++) {
      schedule.copy(schedule.input(call.rankAfter(distance)), byDistance.part(distance, size));
    }
    for (int bit = 1; bit < size; bit *= 2) {
      long length = moveHopping(schedule, byDistance, size, bit, outgoing, true);
      schedule.exchange(
          call.rankAfter(bit),
          outgoing.slice(0, length),
          call.rankAfter(-bit),
          incoming.slice(0, length));
      moveHopping(schedule, byDistance, size, bit, incoming, false);
    }
    for (int distance = 0; distance < size; distance++) {
      schedule.copy(byDistance.part(distance, size), schedule.output(call.rankAfter(-distance)));
    }
  }

  /** Copies the blocks whose distance has the bit to or from a message, and returns its length. */
  private static long moveHopping(
      Schedule schedule, Data byDistance, int size, int bit, Data message, boolean packs) {
    long length = 0;
    for (int first = bit; first < size; first += 2 * bit) {
      Data run = byDistance.parts(first, Math.min(first + bit, size), size);
      Data packed = message.slice(length, length + run.count());
      schedule.copy(packs ? run : packed, packs ? packed : run);
      length += run.count();
    }
    return length;
  }
}
