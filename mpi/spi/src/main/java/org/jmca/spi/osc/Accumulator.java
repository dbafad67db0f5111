package org.jmca.spi.osc;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;

/** Combines packed operands with typed memory. Its user keeps other threads and ranks away. */
public final class Accumulator {
  /** A multiple of the size of every predefined type, pairs included. */
  public static final int CHUNK = 48 * 128;

  private final MemorySegment values = scratch();
  // A pair is laid out with padding, which makes it at most twice as long.
  private final long[] paddedOperands = new long[2 * CHUNK / Long.BYTES];
  private final long[] paddedValues = new long[2 * CHUNK / Long.BYTES];

  public Accumulator() {}

  /** Room for one {@link #CHUNK}. */
  public static MemorySegment scratch() {
    return MemorySegment.ofArray(new long[CHUNK / Long.BYTES]);
  }

  /** Applies whole values to the packed stream of the typed memory, from a position on. */
  public void apply(
      Predefined op,
      MemorySegment operands,
      long at,
      int bytes,
      Object base,
      long offset,
      TypeMap type,
      long position) {
    TypeMap element = Objects.requireNonNull(type.element());
    if (op == Predefined.REPLACE) {
      type.unpack(base, offset, position, operands, at, bytes);
    } else if (type.isContiguous() && element.isContiguous()) {
      op.apply(operands, at, base, offset + position, bytes / element.size(), element);
    } else if (op != Predefined.NO_OP) {
      for (int done = 0; done < bytes; done += CHUNK) {
        int piece = Math.min(CHUNK, bytes - done);
        type.pack(base, offset, position + done, values, 0, piece);
        combine(op, operands, at + done, piece, element);
        type.unpack(base, offset, position + done, values, 0, piece);
      }
    }
  }

  private void combine(Predefined op, MemorySegment operands, long at, int bytes, TypeMap element) {
    long count = bytes / element.size();
    if (element.isContiguous()) {
      op.apply(operands, at, values, 0, count, element);
      return;
    }
    element.unpack(paddedOperands, 0, 0, operands, at, bytes);
    element.unpack(paddedValues, 0, 0, values, 0, bytes);
    op.apply(paddedOperands, 0, paddedValues, 0, count, element);
    element.pack(paddedValues, 0, 0, values, 0, bytes);
  }
}
