package org.jmca.osc.sm;

import static org.jmca.osc.sm.Layout.INT;
import static org.jmca.osc.sm.Layout.LONG;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.osc.Accumulator;
import org.jspecify.annotations.Nullable;

/**
 * Accumulates in place. A value's type and address alone decide whether it is updated as one of the
 * {@link Words} or behind its owner's gate, so two updates of one value always exclude each other.
 */
final class Atomics implements TypeMap.RunVisitor {
  private static final int SPINS = 128;

  private final MemorySegment file;
  private final Layout layout;

  // The chunk in hand, guarded by this object.
  private final Accumulator accumulator = new Accumulator();
  private final MemorySegment operands = Accumulator.scratch();
  private final MemorySegment formers = Accumulator.scratch();
  private Predefined chunkOp = Predefined.NO_OP;
  private TypeMap chunkElement = TypeMap.INT;
  private int chunkTarget;
  private long chunkOrigin;
  private long chunkDone;

  private volatile boolean stopped;

  Atomics(MemorySegment file, Layout layout) {
    this.file = file;
    this.layout = layout;
  }

  void accumulate(
      Predefined op,
      Object base,
      long offset,
      TypeMap type,
      @Nullable Object result,
      long resultOffset,
      TypeMap resultType,
      long bytes,
      int target,
      long at,
      TypeMap targetType) {
    Primitive word = Words.kind(targetType);
    if (word == null
        || type != targetType
        || resultType != targetType
        || !Words.isAligned(word, at)) {
      inChunks(
          op, base, offset, type, result, resultOffset, resultType, bytes, target, at, targetType);
    } else if (bytes == word.size()) {
      Words.update(op, word, base, offset, result, resultOffset, file, at);
    } else {
      for (long i = 0; i < bytes; i += word.size()) {
        Words.update(op, word, base, offset + i, result, resultOffset + i, file, at + i);
      }
    }
  }

  void compareAndSwap(
      Object base,
      long offset,
      Object expected,
      long expectedOffset,
      Object result,
      long resultOffset,
      TypeMap type,
      int target,
      long at) {
    Primitive word = Words.kind(type);
    if (word == null || !Words.isAligned(word, at)) {
      synchronized (this) {
        long size = type.size();
        Memory.toSegment(expected, expectedOffset, operands, 0, size);
        Memory.toSegment(base, offset, operands, size, size);
        swapBehindGate(target, at, size);
        Memory.fromSegment(formers, 0, result, resultOffset, size);
      }
    } else if (word.size() == Long.BYTES) {
      long wanted = Memory.getLong(expected, expectedOffset);
      long former = (long) LONG.compareAndExchange(file, at, wanted, Memory.getLong(base, offset));
      Memory.putLong(result, resultOffset, former);
    } else {
      int wanted = Memory.getInt(expected, expectedOffset);
      int former = (int) INT.compareAndExchange(file, at, wanted, Memory.getInt(base, offset));
      Memory.putInt(result, resultOffset, former);
    }
  }

  /** Ends the waits at gates, behind which a member may have died. */
  void stop() {
    stopped = true;
  }

  /** A run of numbers in the chunk in hand. */
  @Override
  public void run(long offset, long bytes) {
    Primitive word = Objects.requireNonNull(Words.kind(chunkElement));
    long at = chunkOrigin + offset;
    if (Words.isAligned(word, at)) {
      for (long i = 0; i < bytes; i += word.size()) {
        long place = chunkDone + i;
        Words.update(chunkOp, word, operands, place, formers, place, file, at + i);
      }
    } else {
      applyBehindGate(at, chunkElement, 0, (int) bytes);
    }
    chunkDone += bytes;
  }

  private synchronized void inChunks(
      Predefined op,
      Object base,
      long offset,
      TypeMap type,
      @Nullable Object result,
      long resultOffset,
      TypeMap resultType,
      long bytes,
      int target,
      long at,
      TypeMap targetType) {
    chunkOp = op;
    chunkElement = Objects.requireNonNull(targetType.element());
    chunkTarget = target;
    chunkOrigin = at;
    for (long position = 0; position < bytes; position += Accumulator.CHUNK) {
      int piece = (int) Math.min(Accumulator.CHUNK, bytes - position);
      if (op != Predefined.NO_OP) {
        type.pack(base, offset, position, operands, 0, piece);
      }
      chunkDone = 0;
      if (Words.kind(chunkElement) == null) {
        applyBehindGate(at, targetType, position, piece);
      } else {
        targetType.forEachRun(position, piece, this);
      }
      if (result != null) {
        resultType.unpack(result, resultOffset, position, formers, 0, piece);
      }
    }
  }

  private void applyBehindGate(long at, TypeMap type, long position, int bytes) {
    enterGate(chunkTarget);
    try {
      type.pack(file, at, position, formers, chunkDone, bytes);
      accumulator.apply(chunkOp, operands, chunkDone, bytes, file, at, type, position);
    } finally {
      leaveGate(chunkTarget);
    }
  }

  private void swapBehindGate(int target, long at, long size) {
    enterGate(target);
    try {
      Memory.copy(file, at, formers, 0, size);
      if (MemorySegment.mismatch(formers, 0, size, operands, 0, size) < 0) {
        Memory.copy(operands, size, file, at, size);
      }
    } finally {
      leaveGate(target);
    }
  }

  /** Whoever is inside handles one chunk and waits for nothing, but may need this core. */
  @SuppressWarnings("ThreadPriorityCheck")
  private void enterGate(int target) {
    int spins = SPINS;
    while (!(boolean) LONG.compareAndSet(file, layout.gate(target), 0L, 1L)) {
      if (spins > 0) {
        spins--;
        Thread.onSpinWait();
      } else if (stopped) {
        throw new MpiError(ErrorClass.WIN, "the window's osc/sm has closed");
      } else {
        Thread.yield();
      }
    }
  }

  private void leaveGate(int target) {
    LONG.setRelease(file, layout.gate(target), 0L);
  }
}
