package org.jmca.io.nio;

import org.jmca.spi.datatype.TypeMap.RunVisitor;
import org.jmca.spi.io.View;

/** Joins the runs of a view that touch, into the longest pieces that one system call can move. */
final class Pieces implements RunVisitor {
  /** Receives a piece: its offset in the file, how far into the range it begins, and its length. */
  @FunctionalInterface
  interface Visitor {
    void piece(long offset, long from, long bytes);
  }

  private final Visitor visitor;
  private long offset;
  private long from;
  private long length;
  private long count;

  private Pieces(Visitor visitor) {
    this.visitor = visitor;
  }

  /** Visits the pieces of a range of the view's stream in order, and returns their number. */
  static long visit(View view, long position, long bytes, Visitor visitor) {
    Pieces pieces = new Pieces(visitor);
    view.forEachRun(position, bytes, pieces);
    pieces.flush();
    return pieces.count;
  }

  static long count(View view, long position, long bytes) {
    return visit(view, position, bytes, (_, _, _) -> {});
  }

  @Override
  public void run(long at, long bytes) {
    if (at != offset + length) {
      flush();
      offset = at;
    }
    length += bytes;
  }

  private void flush() {
    if (length > 0) {
      visitor.piece(offset, from, length);
      from += length;
      length = 0;
      count++;
    }
  }
}
