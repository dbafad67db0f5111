package org.jmca.coll.tuned;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.datatype.TypeMap;

/** The algorithms of allGather and allGatherv. */
final class AllGathers {
  private AllGathers() {}

  static boolean plan(Choice choice, Call call, Schedule schedule, Tree tree) {
    Algorithm algorithm = choice.algorithm();
    int size = call.size();
    if ((algorithm == Algorithm.TWO_PROC && size != 2)
        || (algorithm == Algorithm.NEIGHBOR && size % 2 != 0)
        || (algorithm == Algorithm.RECURSIVE_DOUBLING && Integer.bitCount(size) != 1)) {
      return false;
    }
    refuseShortBlock(call, schedule);
    switch (algorithm) {
      case RING, TWO_PROC -> ring(call, schedule);
      case BRUCK -> bruck(call, schedule);
      case RECURSIVE_DOUBLING -> recursiveDoubling(call, schedule);
      case NEIGHBOR -> neighbor(call, schedule);
      default -> throughFirstRank(call, schedule, tree.flat(0));
    }
    return true;
  }

  /** The others cannot know of it, and would pass on what lies behind it as data. */
  private static void refuseShortBlock(Call call, Schedule schedule) {
    long own = call.input().bytes(0);
    long announced = call.output().bytes(call.rank());
    if (own < announced) {
      MpiError mistake =
          new MpiError(
              ErrorClass.TRUNCATE,
              "in %s, rank %d sends %d bytes, but its receive count says %d bytes"
                  .formatted(call, call.rank(), own, announced));
      schedule.run(
          () -> {
            throw mistake;
          });
    }
  }

  /** Passes parts round a ring until each rank, which began with one, has them all. */
  static void passParts(Schedule schedule, Data data, int own, int size, int left, int right) {
    Data onward = data.part(own, size);
    for (int step = 1; step < size; step++) {
      Data arriving = data.part(Math.floorMod(own - step, size), size);
      schedule.exchange(right, onward, left, arriving);
      onward = arriving;
    }
  }

  private static void ring(Call call, Schedule schedule) {
    Data onward = schedule.input();
    for (int step = 1; step < call.size(); step++) {
      Data arriving = schedule.output(call.rankAfter(-step));
      schedule.send(call.rankAfter(1), onward);
      schedule.receive(call.rankAfter(-1), arriving);
      if (step == 1) {
        schedule.copy(onward, schedule.output(call.rank()));
      }
      schedule.await();
      onward = arriving;
    }
  }

  private static void recursiveDoubling(Call call, Schedule schedule) {
    int size = call.size();
    Data all = schedule.allOutput();
    schedule.copy(schedule.input(), schedule.output(call.rank()));
    for (int width = 1; width < size; width *= 2) {
      int ours = call.rank() & -width;
      int theirs = ours ^ width;
      int peer = call.rank() ^ width;
      schedule.exchange(
          peer, all.parts(ours, ours + width, size), peer, all.parts(theirs, theirs + width, size));
    }
  }

  /** Pairs swap their blocks, and then pass pairs of blocks to either side in turn. */
  private static void neighbor(Call call, Schedule schedule) {
    int rank = call.rank();
    int inward = rank % 2 == 0 ? 1 : -1;
    schedule.copy(schedule.input(), schedule.output(rank));
    schedule.exchange(rank ^ 1, schedule.output(rank), rank ^ 1, schedule.output(rank ^ 1));
    int onward = rank & ~1;
    for (int step = 1; step < call.size() / 2; step++) {
      int direction = step % 2 == 0 ? inward : -inward;
      int peer = call.rankAfter(direction);
      int arriving = call.rankAfter(direction * 2 * ((step + 1) / 2)) & ~1;
      for (int i = 0; i < 2; i++) {
        schedule.send(peer, schedule.output(onward + i));
        schedule.receive(peer, schedule.output(arriving + i));
      }
      schedule.await();
      onward = arriving;
    }
  }

  /** Collects the blocks packed, from this rank's own on, doubling their number in each step. */
  private static void bruck(Call call, Schedule schedule) {
    int size = call.size();
    Data packed = schedule.scratch(call.output().totalBytes(), TypeMap.BYTE);
    long held = runBytes(call, 0, 1);
    schedule.copy(schedule.input(), packed.slice(0, held));
    for (int distance = 1; distance < size; distance *= 2) {
      int run = Math.min(distance, size - distance);
      long arriving = runBytes(call, distance, run);
      schedule.exchange(
          call.rankAfter(-distance),
          packed.slice(0, runBytes(call, 0, run)),
          call.rankAfter(distance),
          packed.slice(held, held + arriving));
      held += arriving;
    }
    unpack(call, schedule, packed, call.rank());
  }

  private static long runBytes(Call call, int distance, int blocks) {
    long bytes = 0;
    for (int i = 0; i < blocks; i++) {
      bytes += call.output().bytes(call.rankAfter(distance + i));
    }
    return bytes;
  }

  private static void throughFirstRank(Call call, Schedule schedule, Tree tree) {
    Data packed = schedule.scratch(call.output().totalBytes(), TypeMap.BYTE);
    if (call.rank() == 0) {
      long start = call.output().bytes(0);
      schedule.copy(schedule.input(), packed.slice(0, start));
      for (int peer = 1; peer < call.size(); peer++) {
        long end = start + call.output().bytes(peer);
        schedule.receive(peer, packed.slice(start, end));
        start = end;
      }
    } else {
      schedule.send(0, schedule.input());
    }
    Bcasts.down(schedule, tree, packed, 1);
    unpack(call, schedule, packed, 0);
  }

  private static void unpack(Call call, Schedule schedule, Data packed, int firstBlock) {
    long start = 0;
    for (int i = 0; i < call.size(); i++) {
      Data block = schedule.output((firstBlock + i) % call.size());
      schedule.copy(packed.slice(start, start + block.bytes()), block);
      start += block.bytes();
    }
  }
}
