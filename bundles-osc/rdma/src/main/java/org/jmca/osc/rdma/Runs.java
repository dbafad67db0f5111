package org.jmca.osc.rdma;

import java.util.Arrays;
import org.jmca.spi.datatype.TypeMap;

/**
 * Goes through the gapless runs in some bytes of a type's packed stream. It looks only a little
 * ahead.
 */
final class Runs implements TypeMap.RunVisitor {
  private static final int AHEAD = 64 << 10;

  private final TypeMap type;
  private final long end;
  private long position;

  // Offsets and lengths, in turn.
  private long[] found = new long[2];
  private int count;
  private int next;

  Runs(TypeMap type, long position, long bytes) {
    this.type = type;
    this.position = position;
    this.end = position + bytes;
  }

  boolean hasMore() {
    if (next == count && position < end) {
      next = 0;
      count = 0;
      type.forEachRun(
          position, type.isContiguous() ? end - position : Math.min(AHEAD, end - position), this);
    }
    return next < count;
  }

  /** In the packed stream. */
  long position() {
    return position;
  }

  /** After {@link #hasMore}: from the type's origin. */
  long offset() {
    return found[next];
  }

  /** What is left of this run. */
  long bytes() {
    return found[next + 1];
  }

  void advance(long bytes) {
    position += bytes;
    found[next] += bytes;
    found[next + 1] -= bytes;
    next += found[next + 1] == 0 ? 2 : 0;
  }

  @Override
  public void run(long offset, long bytes) {
    if (count > 0 && found[count - 2] + found[count - 1] == offset) {
      found[count - 1] += bytes;
      return;
    }
    found = count == found.length ? Arrays.copyOf(found, 2 * count) : found;
    found[count++] = offset;
    found[count++] = bytes;
  }
}
