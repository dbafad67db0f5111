package org.jmca.osc.rdma;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import org.jmca.spi.MpiError;
import org.jmca.spi.btl.RemoteMemory.Listener;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * Applies an operation that the transport lacks to some words: reads them, and swaps until none has
 * been overtaken.
 */
final class SwapLoop {
  private final Target target;
  private final Predefined op;
  private final Primitive kind;
  private final long at;
  private final MemorySegment operands;
  private final MemorySegment formers;
  private final MemorySegment values;
  private final MemorySegment seen;
  private final Listener listener;
  private final int count;
  private final BitSet done = new BitSet();

  SwapLoop(
      Target target,
      Predefined op,
      Primitive kind,
      long at,
      MemorySegment operands,
      MemorySegment formers,
      Listener listener) {
    this.target = target;
    this.op = op;
    this.kind = kind;
    this.at = at;
    this.operands = operands;
    this.formers = formers;
    this.values = Accumulation.room(formers.byteSize());
    this.seen = Accumulation.room(formers.byteSize());
    this.listener = listener;
    this.count = (int) formers.byteSize() / kind.size();
  }

  void begin() {
    target.submit(
        () -> target.part().fetchAndOp(at, Predefined.NO_OP, kind, operands, formers, this::swap));
  }

  private void swap(@Nullable MpiError error) {
    if (error != null || done.cardinality() == count) {
      listener.completed(error);
      return;
    }
    for (int i = 0; i < count; i++) {
      // For one that is done, the swap changes nothing whether it succeeds or not.
      set(
          values,
          i,
          done.get(i) ? get(formers, i) : op.combine(kind, get(operands, i), get(formers, i)));
    }
    target.submit(
        () -> target.part().compareAndSwap(at, kind, formers, values, seen, this::compare));
  }

  private void compare(@Nullable MpiError error) {
    for (int i = done.nextClearBit(0); i < count; i = done.nextClearBit(i + 1)) {
      done.set(i, get(seen, i) == get(formers, i));
      set(formers, i, get(seen, i));
    }
    swap(error);
  }

  private long get(MemorySegment words, int index) {
    return kind.size() == Long.BYTES
        ? words.getAtIndex(JAVA_LONG, index)
        : words.getAtIndex(JAVA_INT, index);
  }

  private void set(MemorySegment words, int index, long bits) {
    if (kind.size() == Long.BYTES) {
      words.setAtIndex(JAVA_LONG, index, bits);
    } else {
      words.setAtIndex(JAVA_INT, index, (int) bits);
    }
  }
}
