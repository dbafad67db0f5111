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

  ShortExchange(SharedLanes board, Collective function) {
    super(board);
    personal = function == Collective.ALLTOALL;
  }

  void plan(Schedule schedule) {
    input = schedule.allInput();
    firstOutput = schedule.output();
    begin(schedule, false);
    schedule.copy(personal ? schedule.input(board.rank) : input, schedule.output(board.rank));
  }

  @Override
  boolean writes() {
    return true;
  }

  @Override
  void write() {
    int bytes = (int) input.bytes();
    long at = board.data(board.rank, bytes);
    input.type().pack(input.base(), input.offset(), 0, board.memory, at, bytes);
  }

  @Override
  boolean mayRead() {
    return board.haveAllArrived();
  }

  @Override
  void read() {
    for (int member = 0; member < board.size; member++) {
      if (member != board.rank && isSound(member)) {
        readFrom(member);
      }
    }
  }

  private void readFrom(int member) {
    int theirs = (int) input.bytes();
    int share = personal ? theirs / board.size : theirs;
    Data output = firstOutput;
    if (share > output.bytes()) {
      fail(
          ErrorClass.TRUNCATE,
          "rank %d sent %d bytes, but rank %d has room for %d bytes"
              .formatted(member, share, board.rank, output.bytes()));
      return;
    }
    long from = board.data(member, theirs) + (personal ? (long) board.rank * share : 0);
    long to = output.offset() + member * output.count() * output.type().extent();
    output.type().unpack(output.base(), to, 0, board.memory, from, share);
  }
}
