package org.jmca.junit.coll;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import org.jmca.runtime.coll.Operand;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.datatype.Types;

/**
 * Blocks of longs in memory, with gaps round and within them, and an image of what must be there.
 */
final class TrialBuffer {
  private static final TypeMap STRIDED = Types.resized(TypeMap.LONG, 0, 2L * Long.BYTES);
  private static final long GAP = 0x6A6A6A6A6A6A6A6AL;

  private final Trial trial;
  private final int[] lengths;
  private final int[] strides;
  private final int[] starts;
  private final int margin;
  private final long[] memory;
  private final long[] image;
  private final boolean segment;

  /** Outside reductions, each rank's layout is its own. */
  TrialBuffer(Trial trial, int[] lengths, Random random) {
    this.trial = trial;
    this.lengths = lengths;
    strides = new int[lengths.length];
    starts = new int[lengths.length];
    margin = random.nextInt(3);
    segment = random.nextInt(4) == 0;
    int common = (trial.function().reduces() ? trial.strided() : random.nextInt(3) == 0) ? 2 : 1;
    int end = 0;
    for (int i = 0; i < lengths.length; i++) {
      int block = trial.isVarying() ? lengths.length - 1 - i : i;
      strides[block] = trial.hasTypePerBlock() ? 1 + random.nextInt(2) : common;
      starts[block] = end;
      end += (lengths[block] + (trial.isVarying() ? random.nextInt(2) : 0)) * strides[block];
    }
    memory = new long[margin + end + 1];
    image = new long[memory.length];
  }

  long bytes() {
    return (long) memory.length * Long.BYTES;
  }

  int blocks() {
    return lengths.length;
  }

  int length(int block) {
    return lengths[block];
  }

  void describeTo(Operand operand, boolean readOnly) {
    MemorySegment view = MemorySegment.ofArray(memory);
    Object base = segment ? (readOnly ? view.asReadOnly() : view) : memory;
    long offset = (long) margin * Long.BYTES;
    if (trial.hasTypePerBlock()) {
      long[] displacements = Arrays.stream(starts).mapToLong(at -> 8L * at).toArray();
      TypeMap[] types = Arrays.stream(strides).mapToObj(TrialBuffer::type).toArray(TypeMap[]::new);
      operand.set(base, offset, lengths, displacements, types);
    } else if (trial.function() == Collective.REDUCE_SCATTER) {
      operand.setConsecutive(base, offset, lengths, type(strides[0]));
    } else if (trial.isVarying()) {
      int[] displacements = Arrays.stream(starts).map(at -> at / strides[0]).toArray();
      operand.set(base, offset, lengths, displacements, type(strides[0]));
    } else {
      operand.set(base, offset, lengths[0], type(strides[0]));
    }
  }

  void wipe() {
    Arrays.fill(memory, GAP);
    Arrays.fill(image, GAP);
  }

  void put(int block, int index, long value) {
    memory[at(block, index)] = value;
    image[at(block, index)] = value;
  }

  void expect(int block, long[] values) {
    for (int index = 0; index < values.length; index++) {
      image[at(block, index)] = values[index];
    }
  }

  /** Accepts whatever the blocks hold, though not their gaps. */
  void acceptAnyValues() {
    for (int block = 0; block < lengths.length; block++) {
      for (int index = 0; index < lengths[block]; index++) {
        image[at(block, index)] = memory[at(block, index)];
      }
    }
  }

  void verify(String side) {
    int wrong = Arrays.mismatch(memory, image);
    if (wrong >= 0) {
      throw new AssertionError(
          "long %d of the %s buffer is %x, not %x, after %s"
              .formatted(wrong - margin, side, memory[wrong], image[wrong], trial));
    }
  }

  private int at(int block, int index) {
    return margin + starts[block] + index * strides[block];
  }

  private static TypeMap type(int stride) {
    return stride == 1 ? TypeMap.LONG : STRIDED;
  }
}
