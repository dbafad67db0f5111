package org.jmca.coll.sm;

import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Data;
import org.jmca.spi.coll.Schedule;

/** The root writes a piece in each round, and may run ahead. The others follow its length. */
final class Bcast extends Rounds {
  @SuppressWarnings("NullAway.Init") // set by plan
  private Data buffer;

  private int root;
  private long total;
  private long done;

  Bcast(Board board) {
    super(board, Collective.BCAST);
  }

  void plan(Schedule schedule, int newRoot) {
    buffer = schedule.buffer();
    root = newRoot;
    total = buffer.bytes();
    done = 0;
    schedule.run(this);
  }

  @Override
  boolean writes() {
    return board.rank == root;
  }

  @Override
  void write() {
    board.label(function, total);
    long at = board.data(root, total);
    buffer.type().pack(buffer.base(), buffer.offset(), done, board.memory, at, pieceUpTo(total));
  }

  @Override
  boolean mayRead() {
    return writes() || board.hasArrived(root);
  }

  @Override
  void read() {
    if (writes()) {
      return;
    }
    long room = buffer.bytes();
    total = board.callBytes(root, function);
    if (total < 0 || total > room) {
      disagree(root, total, room);
    }
    int bytes = pieceUpTo(Math.min(total, room));
    if (bytes > 0) {
      long at = board.data(root, total);
      buffer.type().unpack(buffer.base(), buffer.offset(), done, board.memory, at, bytes);
    }
  }

  @Override
  void advance() {
    done += Board.PIECE;
  }

  @Override
  public boolean repeats() {
    return done < total;
  }

  private int pieceUpTo(long end) {
    return Math.clamp(end - done, 0, Board.PIECE);
  }
}
