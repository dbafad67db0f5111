package org.jmca.coll.sm;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;

/** An allGather or allToAll in one round: each member writes its input, and takes its shares. */
@SuppressWarnings("NullAway.Init") // plan sets the operands
final class ShortExchange extends Rounds {
  private final boolean personal;
  private Data input;
  private Data firstOutput;

  ShortExchange(SharedLanes shared, Collective function) {
    super(shared);
    personal = function == Collective.ALLTOALL;
  }

  void plan(Schedule schedule) {
    input = schedule.allInput();
    firstOutput = schedule.output();
    begin(schedule, false);
    schedule.copy(personal ? schedule.input(shared.rank) : input, schedule.output(shared.rank));
  }

  @Override
  boolean writes() {
    return true;
  }

  @Override
  void write() {
    int bytes = (int) input.bytes();
    long at = shared.data(shared.rank, bytes);
    input.type().pack(input.base(), input.offset(), 0, shared.memory, at, bytes);
  }

  @Override
  boolean mayRead() {
    return shared.haveAllArrived();
  }

  @Override
  void read() {
    for (int member = 0; member < shared.size; member++) {
      if (member != shared.rank && isSound(member)) {
        readFrom(member);
      }
    }
  }

  private void readFrom(int member) {
    int theirs = (int) input.bytes();
    int share = personal ? theirs / shared.size : theirs;
    Data output = firstOutput;
    if (share > output.bytes()) {
      fail(
          ErrorClass.TRUNCATE,
          "rank %d sent %d bytes, but rank %d has room for %d bytes"
              .formatted(member, share, shared.rank, output.bytes()));
      return;
    }
    long from = shared.data(member, theirs) + (personal ? (long) shared.rank * share : 0);
    long to = output.offset() + member * output.count() * output.type().extent();
    output.type().unpack(output.base(), to, 0, shared.memory, from, share);
  }
}
