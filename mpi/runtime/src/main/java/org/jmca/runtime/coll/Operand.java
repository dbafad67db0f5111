package org.jmca.runtime.coll;

import java.lang.reflect.Array;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.coll.Blocks;
import org.jmca.spi.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/**
 * The send or the receive buffer of a call, for a facade to fill in if it {@link #matters}. The
 * facade checks that the memory holds the blocks. Arrays of numbers are {@code int[]} or {@code
 * long[]}, and are copied.
 */
public final class Operand {
  private final String side;
  private final Blocks target;
  private int blocks;

  Operand(String side, Blocks target) {
    this.side = side;
    this.target = target;
  }

  void expect(int number) {
    blocks = number;
  }

  /** Whether this rank uses the buffer. If not, the program's arguments for it may be anything. */
  public boolean matters() {
    return blocks > 0;
  }

  /** How many blocks the buffer holds: none, one, or one for each rank or neighbour. */
  public int blocks() {
    return blocks;
  }

  /** The elements in all blocks, when each has {@code count}. */
  public long total(long count) {
    try {
      return Math.multiplyExact(checked(count), blocks);
    } catch (ArithmeticException overflow) {
      throw tooLarge(overflow);
    }
  }

  /** Consecutive blocks of {@code count} elements each. */
  public void set(Object base, long offset, long count, TypeMap type) {
    try {
      Math.multiplyExact(total(count), type.size());
    } catch (ArithmeticException overflow) {
      throw tooLarge(overflow);
    }
    target.setUniform(base, offset, blocks, count, type);
  }

  /** The v forms, with displacements in extents of the type. */
  public void set(
      Object base, long offset, @Nullable Object counts, @Nullable Object displs, TypeMap type) {
    Object places = perBlock(displs, "displacements");
    fill(base, offset, perBlock(counts, "counts"), places, type);
  }

  /** Blocks that follow one another, as reduceScatter has them. */
  public void setConsecutive(Object base, long offset, @Nullable Object counts, TypeMap type) {
    fill(base, offset, perBlock(counts, "counts"), null, type);
  }

  /** The w forms, with displacements in bytes. */
  public void set(
      Object base, long offset, @Nullable Object counts, @Nullable Object displs, TypeMap[] types) {
    Object lengths = perBlock(counts, "counts");
    Object places = perBlock(displs, "displacements");
    perBlock(types, "types");
    target.setVarying(base, offset, blocks);
    for (int i = 0; i < blocks; i++) {
      target.setBlock(i, number(places, i), checked(number(lengths, i)), types[i]);
    }
  }

  private void fill(
      Object base, long offset, Object counts, @Nullable Object displs, TypeMap type) {
    target.setVarying(base, offset, blocks);
    try {
      long before = 0;
      for (int i = 0; i < blocks; i++) {
        long count = checked(number(counts, i));
        long place = displs == null ? before : number(displs, i);
        target.setBlock(i, Math.multiplyExact(place, type.extent()), count, type);
        before = Math.addExact(before, count);
      }
      Math.multiplyExact(before, type.size());
    } catch (ArithmeticException overflow) {
      throw tooLarge(overflow);
    }
  }

  private Object perBlock(@Nullable Object array, String what) {
    if (array == null || Array.getLength(array) < blocks) {
      String given = array == null ? "null" : Integer.toString(Array.getLength(array));
      throw new MpiError(
          ErrorClass.ARG,
          "the call needs %d %s %s, but got %s".formatted(blocks, side, what, given));
    }
    return array;
  }

  private static long number(Object array, int index) {
    return array instanceof int[] ints ? ints[index] : ((long[]) array)[index];
  }

  private long checked(long count) {
    if (count < 0) {
      throw new MpiError(ErrorClass.COUNT, "the " + side + " count " + count + " is negative");
    }
    return count;
  }

  private MpiError tooLarge(ArithmeticException overflow) {
    return new MpiError(
        ErrorClass.COUNT, "the " + side + " blocks reach beyond 2^63 bytes", overflow);
  }
}
