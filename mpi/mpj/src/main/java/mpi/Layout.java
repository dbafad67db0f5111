package mpi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jmca.runtime.coll.Operand;
import org.jmca.runtime.request.SendBuffers;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/**
 * One side of a collective: a block for each rank that it concerns. Without counts they are alike,
 * and without displacements they follow one another. A displacement counts array elements.
 */
@SuppressWarnings("ArrayRecordComponent") // It lives for one call, and is never compared.
record Layout(Slice first, int @Nullable [] counts, int @Nullable [] displs) {
  static Layout of(@Nullable Object buf, int offset, int count, Datatype type) {
    return new Layout(new Slice(buf, offset, count, type), null, null);
  }

  static Layout of(
      @Nullable Object buf,
      int offset,
      int @Nullable [] counts,
      int @Nullable [] displs,
      Datatype type) {
    return new Layout(
        new Slice(buf, offset, 0, type),
        counts == null ? new int[0] : counts,
        displs == null ? new int[0] : displs);
  }

  /** Each block as one item. */
  Layout whole() {
    return new Layout(first.whole(), null, null);
  }

  /** The one block, to be sent to each of so many ranks. */
  Layout repeated(int number) {
    int[] each = new int[number];
    Arrays.fill(each, first.count());
    return new Layout(first.block(0, 0), each, new int[number]);
  }

  /** What the array has room for, of the blocks that a v form receives. */
  Layout room(int number) {
    return counts == null
        ? new Layout(first.room(), null, null)
        : new Layout(
            first,
            blocks(number).stream().mapToInt(block -> block.room().count()).toArray(),
            displs);
  }

  List<Slice> blocks(int number) {
    if ((counts != null && counts.length < number) || (displs != null && displs.length < number)) {
      throw new MpiError(
          ErrorClass.ARG,
          "the call needs a count and a displacement for each of " + number + " ranks");
    }
    List<Slice> blocks = new ArrayList<>(number);
    long next = 0;
    for (int i = 0; i < number; i++) {
      int count = counts == null ? first.count() : counts[i];
      blocks.add(displs == null ? first.block(next, count) : first.displaced(displs[i], count));
      next += count;
    }
    return blocks;
  }

  /**
   * Tells the runtime of primitive data, if it matters on this rank.
   *
   * @param overwritten an array that the same call writes to, from which it must not also send
   */
  void describe(Operand operand, @Nullable Object overwritten) {
    if (!operand.matters()) {
      return;
    }
    Datatype type = first.type();
    Object array =
        Buffers.holding(
            first.buf(), first.offset(), counts == null ? operand.total(first.count()) : 0, type);
    if (counts != null) {
      blocks(operand.blocks()).forEach(Slice::array);
    }
    long offset = first.byteOffset();
    if (array == overwritten) {
      long total = counts == null ? operand.total(first.count()) : 0;
      long start = counts == null ? offset + type.map.spanStart(total) : 0;
      long bytes = counts == null ? type.map.span(total) : Memory.byteSize(array);
      array = SendBuffers.pack(array, start, bytes, TypeMap.BYTE);
      offset -= start;
    }
    if (counts == null) {
      operand.set(array, offset, first.count(), type.map);
    } else if (displs == null) {
      operand.setConsecutive(array, offset, counts, type.map);
    } else {
      long[] places = new long[operand.blocks()];
      TypeMap[] types = new TypeMap[places.length];
      for (int i = 0; i < places.length; i++) {
        places[i] = type.bytes(displs[i]);
        types[i] = type.map;
      }
      operand.set(array, offset, counts, places, types);
    }
  }
}
