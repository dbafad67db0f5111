package org.jmca.osc.rdma;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.MpiError;
import org.jmca.spi.btl.RemoteMemory;
import org.jmca.spi.btl.RemoteMemory.Listener;
import org.jmca.spi.btl.RemoteMemory.Local;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.osc.Accumulator;
import org.jspecify.annotations.Nullable;

/**
 * An accumulate or a compare-and-swap, a piece at a time. A value's type and address alone decide
 * whether the transport updates it or it changes behind its owner's gate, so two updates of one
 * value always exclude each other. Used under the lock.
 */
final class Accumulation {
  /**
   * What is done to each value.
   *
   * @param expected for a compare-and-swap, whose operation is REPLACE
   */
  record Update(
      Predefined op, Local operands, @Nullable MemorySegment expected, @Nullable Local result) {}

  private final Target target;
  private final Accumulator accumulator;
  private final Update update;
  private final long address;
  private final TypeMap type;
  private final TypeMap element;
  private final long bytes;
  private final Runs runs;
  private final Listener access;
  private long position;

  // The piece in hand.
  private MemorySegment operands = MemorySegment.NULL;
  private MemorySegment formers = MemorySegment.NULL;

  Accumulation(
      Target target,
      Accumulator accumulator,
      Update update,
      long address,
      TypeMap type,
      long bytes) {
    this.target = target;
    this.accumulator = accumulator;
    this.update = update;
    this.address = address;
    this.type = type;
    this.element = requireNonNull(type.element());
    this.bytes = bytes;
    this.runs = new Runs(type, 0, bytes);
    this.access = target.accesses.begin();
  }

  static MemorySegment room(long bytes) {
    return MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)]).asSlice(0, bytes);
  }

  void nextPiece() {
    Primitive word = wordOf(element);
    boolean isAtomic =
        word != null
            && runs.hasMore()
            && (target.misalignment + address + runs.offset()) % word.size() == 0;
    long piece = Math.min(Accumulator.CHUNK, word == null ? bytes - position : runs.bytes());
    piece = isAtomic ? Math.min(piece, target.part().longestAtomic()) : piece;
    operands = room(piece);
    formers = room(piece);
    try {
      if (update.op() != Predefined.NO_OP) {
        Local from = update.operands();
        from.type().pack(from.base(), from.offset(), position, operands, 0, (int) piece);
      }
    } catch (IllegalStateException closed) {
      // Not at once, as each access behind it would deepen the stack.
      target.agenda.retry(0, () -> end(Copy.closedBuffer(target, closed)));
      return;
    }
    if (isAtomic) {
      updateWords(requireNonNull(word), address + runs.offset());
    } else {
      enterGate(0);
    }
    if (word != null) {
      runs.advance(piece);
    }
  }

  private void updateWords(Primitive word, long at) {
    RemoteMemory part = target.part();
    MemorySegment expected = update.expected();
    if (expected != null) {
      target.submit(
          () -> part.compareAndSwap(at, word, expected, operands, formers, this::endPiece));
    } else if (part.supports(update.op(), word)) {
      target.submit(
          () -> part.fetchAndOp(at, update.op(), word, operands, formers, this::endPiece));
    } else {
      new SwapLoop(target, update.op(), word, at, operands, formers, this::endPiece).begin();
    }
  }

  private void enterGate(int tries) {
    target.replace(
        ControlBlock.GATE,
        0,
        1,
        this::end,
        former -> {
          if (former == 0) {
            copy(true, formers, error -> storeBehindGate(error));
          } else {
            target.agenda.retry(tries, () -> enterGate(tries + 1));
          }
        });
  }

  private void storeBehindGate(@Nullable MpiError ofLoad) {
    MemorySegment expected = update.expected();
    if (ofLoad != null
        || update.op() == Predefined.NO_OP
        || (expected != null && expected.mismatch(formers) >= 0)) {
      leaveGate(ofLoad);
      return;
    }
    int piece = (int) formers.byteSize();
    MemorySegment padded = room(element.span(piece / element.size()));
    element.unpack(padded, 0, 0, formers, 0, piece);
    accumulator.apply(update.op(), operands, 0, piece, padded, 0, element, 0);
    element.pack(padded, 0, 0, operands, 0, piece);
    copy(false, operands, this::leaveGate);
  }

  private void copy(boolean loads, MemorySegment packed, Listener then) {
    target.submit(
        new Copy(
            target,
            loads,
            new Local(packed, 0, TypeMap.BYTE),
            address,
            new Runs(type, position, packed.byteSize()),
            then));
  }

  private void leaveGate(@Nullable MpiError error) {
    target.add(ControlBlock.GATE, -1, this::end, _ -> endPiece(error));
  }

  private void endPiece(@Nullable MpiError error) {
    Local result = update.result();
    try {
      if (error == null && result != null) {
        result
            .type()
            .unpack(result.base(), result.offset(), position, formers, 0, (int) formers.byteSize());
      }
    } catch (IllegalStateException closed) {
      end(Copy.closedBuffer(target, closed));
      return;
    }
    position += formers.byteSize();
    if (error == null && position < bytes) {
      nextPiece();
    } else {
      end(error);
    }
  }

  private void end(@Nullable MpiError error) {
    access.completed(error);
    target.endTurn();
  }

  /** The kind of a predefined type that is one number of 4 or 8 bytes, or else null. */
  private static @Nullable Primitive wordOf(TypeMap predefined) {
    boolean isWord =
        predefined == TypeMap.INT
            || predefined == TypeMap.LONG
            || predefined == TypeMap.FLOAT
            || predefined == TypeMap.DOUBLE;
    return isWord ? predefined.primitive() : null;
  }
}
