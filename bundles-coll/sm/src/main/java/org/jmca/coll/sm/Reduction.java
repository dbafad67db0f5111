package org.jmca.coll.sm;

import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;

/**
 * What the reductions share. Each combines the members' values from the last rank down to the
 * first, as {@link InOrder} does, so that all of them give the same bits.
 */
@SuppressWarnings("NullAway.Init") // begin sets the operands
abstract class Reduction extends Rounds {
  Data input;
  Data output;
  long total;
  long done;
  private Predefined op = Predefined.SUM;
  private TypeMap type = TypeMap.BYTE;
  private Data spare;

  Reduction(SharedLanes shared) {
    super(shared);
  }

  final void begin(Call call, Schedule schedule, boolean hasOutput, boolean hasMoreRounds) {
    input = schedule.input();
    output = hasOutput ? schedule.output() : input;
    op = (Predefined) call.op();
    type = input.type();
    total = input.bytes();
    done = 0;
    begin(schedule, hasMoreRounds);
  }

  /** Provides for {@link #foldWithOwn} of pieces of up to so many bytes. */
  final void reserveSpare(Schedule schedule, long bytes) {
    if (input.isAt(output) && !isAmongLastTwo()) {
      spare = schedule.scratch(bytes / type.size(), type);
    }
  }

  @Override
  final boolean mayRead() {
    return !reads() || shared.haveAllArrived();
  }

  abstract boolean reads();

  /**
   * Reduces the bytes at {@code inLane} of the others' data, with this member's own input at {@code
   * position}, into the output there. It does not read its own lane, whose line a peer has taken.
   */
  final void foldWithOwn(long inLane, long position, long bytes) {
    Object own = input.base();
    long ownAt = input.offset() + position;
    long at = output.offset() + position;
    int last = shared.size - 1;
    // The first two operands commute, which spares a copy of our own.
    int first = shared.rank == last ? last - 1 : last;
    if (input.isAt(output) && isAmongLastTwo()) {
      first = shared.rank;
    } else {
      if (input.isAt(output)) {
        Memory.copy(own, ownAt, spare.base(), spare.offset(), bytes);
        own = spare.base();
        ownAt = spare.offset();
      }
      shared.memory.get(shared.data(first, total) + inLane, output.base(), at, bytes);
    }
    long count = bytes == total ? input.count() : bytes / type.size();
    for (int member = last; member >= 0; member--) {
      if (member == shared.rank && member != first) {
        op.apply(own, ownAt, output.base(), at, count, type);
      } else if (member != first) {
        op.apply(
            shared.memory, shared.data(member, total) + inLane, output.base(), at, count, type);
      }
    }
  }

  final void offer(long position, long inLane, long bytes) {
    long at = shared.data(shared.rank, total) + inLane;
    shared.memory.put(at, input.base(), input.offset() + position, bytes);
  }

  private boolean isAmongLastTwo() {
    return shared.rank >= shared.size - 2;
  }
}
