package org.jmca.spi.coll;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.datatype.Rows;
import org.jmca.spi.datatype.TypeMap;

/** Moves an input that the output would overwrite to scratch, so that no algorithm has to care. */
final class Overlap {
  private Overlap() {}

  /** Whether the call has an overlap that the framework's contract does not allow. */
  static boolean needsStaging(Call call) {
    Blocks input = call.input();
    Blocks output = call.output();
    if (input.size() == 0 || output.size() == 0) {
      return false;
    }
    long shift = 0;
    if (input.base() != output.base()) {
      if (Rows.shareAnArray(input.base(), output.base())) {
        return true;
      }
      if (!(input.base() instanceof MemorySegment from && from.isNative())
          || !(output.base() instanceof MemorySegment to && to.isNative())) {
        return false;
      }
      shift = from.address() - to.address();
    } else if (call.collective().reduces()) {
      if (input.offset(0) == output.offset(0) && !call.comm().isInter()) {
        return false;
      }
    } else if (call.isInPlace()) {
      Collective collective = call.collective();
      return collective == Collective.ALLTOALL
          || collective == Collective.ALLTOALLV
          || collective == Collective.ALLTOALLW;
    }
    return edge(input, false) < edge(output, true) - shift
        && edge(output, false) - shift < edge(input, true);
  }

  /** Appends the copies, and returns a call that reads from them. */
  static Call stage(Call call, Call staged, Schedule schedule) {
    staged.set(call.collective(), call.root(), call.isInPlace());
    staged.setOp(call.op());
    staged.setForm(call.form());
    staged.setNumber(call.number());
    Blocks input = call.input();
    // Only a reduction needs its type. Packed, a halo costs no more than its own bytes.
    boolean typed = call.collective().reduces();
    Data copy =
        typed
            ? schedule.scratchLike(schedule.allInput())
            : schedule.scratch(input.totalBytes(), TypeMap.BYTE);
    if (input.isUniform()) {
      long each = copy.count / input.size();
      staged.input().setUniform(copy.base, copy.offset, input.size(), each, copy.type);
    } else {
      staged.input().setVarying(copy.base, copy.offset, input.size());
    }
    long first = 0;
    for (int block = 0; block < input.size(); block++) {
      long count = typed ? input.count(block) : input.bytes(block);
      if (!input.isUniform()) {
        staged.input().setBlock(block, first * copy.type.extent(), count, copy.type);
      }
      schedule.copy(schedule.input(block), copy.slice(first, first + count));
      first += count;
    }
    staged.output().setLike(call.output());
    return staged;
  }

  /** The offset of the lowest data byte, or of the end of the highest. */
  private static long edge(Blocks blocks, boolean high) {
    long edge = high ? Long.MIN_VALUE / 2 : Long.MAX_VALUE / 2;
    for (int block = 0; block < blocks.size(); block++) {
      if (blocks.bytes(block) > 0) {
        TypeMap type = blocks.type(block);
        long count = blocks.count(block);
        long start = blocks.offset(block) + type.spanStart(count);
        edge = high ? Math.max(edge, start + type.span(count)) : Math.min(edge, start);
      }
    }
    return edge;
  }
}
