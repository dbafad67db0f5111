package org.jmca.spi.datatype;

import java.util.Arrays;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/**
 * The standard's datatype constructors. They copy their arrays, and throw an {@link MpiError} of
 * class COUNT for a negative count and of class ARG for any other bad argument.
 */
public final class Types {
  private Types() {}

  /** {@code count} consecutive elements. */
  public static TypeMap contiguous(long count, TypeMap type) {
    return repeat(count, type.extent(), type);
  }

  /** {@code count} blocks whose starts are {@code stride} extents apart. */
  public static TypeMap vector(long count, long blockLength, long stride, TypeMap type) {
    return hvector(count, blockLength, bytes(stride, type), type);
  }

  /** {@code count} blocks whose starts are {@code stride} bytes apart. */
  public static TypeMap hvector(long count, long blockLength, long stride, TypeMap type) {
    if (blockLength < 0) {
      throw new MpiError(ErrorClass.ARG, "the block length " + blockLength + " is negative");
    }
    return repeat(count, stride, blockLength == 1 ? type : contiguous(blockLength, type));
  }

  /** Blocks of one type, at displacements in its extents. */
  public static TypeMap indexed(long[] blockLengths, long[] displacements, TypeMap type) {
    long[] scaled = new long[displacements.length];
    for (int i = 0; i < scaled.length; i++) {
      scaled[i] = bytes(displacements[i], type);
    }
    return hindexed(blockLengths, scaled, type);
  }

  /** Blocks of one type, at displacements in bytes. */
  public static TypeMap hindexed(long[] blockLengths, long[] displacements, TypeMap type) {
    TypeMap[] types = new TypeMap[blockLengths.length];
    Arrays.fill(types, type);
    return struct(blockLengths, displacements, types);
  }

  /** Blocks of any types, at displacements in bytes. Entries past the last length are ignored. */
  public static TypeMap struct(long[] blockLengths, long[] displacements, TypeMap[] types) {
    int count = blockLengths.length;
    requireEntries(count, "block lengths", displacements.length, "displacements");
    requireEntries(count, "block lengths", types.length, "types");
    long[] lengths = blockLengths.clone();
    for (int i = 0; i < count; i++) {
      if (lengths[i] < 0) {
        throw new MpiError(ErrorClass.ARG, "block " + i + " has the negative length " + lengths[i]);
      }
    }
    return new TypeMap(
        new Recipe.Blocks(
            lengths, Arrays.copyOf(displacements, count), Arrays.copyOf(types, count)));
  }

  /** The same data with another lower bound and extent, both in bytes. */
  public static TypeMap resized(TypeMap type, long lb, long extent) {
    return new TypeMap(new Recipe.Resize(type, lb, extent));
  }

  /**
   * A box within an array of {@code sizes} elements, with the whole array's extent.
   *
   * @param rowMajor whether the last index varies fastest, as in C
   */
  public static TypeMap subarray(
      int[] sizes, int[] subsizes, int[] starts, boolean rowMajor, TypeMap type) {
    requireDimensions(sizes);
    requireEntries(sizes.length, "sizes", subsizes.length, "subsizes");
    requireEntries(sizes.length, "sizes", starts.length, "starts");
    TypeMap box = type;
    for (int i = 0; i < sizes.length; i++) {
      int d = rowMajor ? sizes.length - 1 - i : i;
      if (subsizes[d] < 0 || starts[d] < 0 || starts[d] > sizes[d] - subsizes[d]) {
        throw new MpiError(
            ErrorClass.ARG,
            "in dimension %d, %d elements from index %d do not fit the size %d"
                .formatted(d, subsizes[d], starts[d], sizes[d]));
      }
      TypeMap part = indexed(new long[] {subsizes[d]}, new long[] {starts[d]}, box);
      box = resized(part, 0, bytes(sizes[d], box));
    }
    return box;
  }

  /**
   * One rank's share of an array that is dealt out over a row-major grid of ranks, with the whole
   * array's extent. In dimension {@code d}, blocks of {@code blocks[d]} elements go to the {@code
   * grid[d]} ranks in turn; that covers the block, the cyclic and the undistributed case.
   *
   * @param rowMajor whether the array's last index varies fastest, as in C
   */
  public static TypeMap darray(
      int rank, int[] sizes, int[] blocks, int[] grid, boolean rowMajor, TypeMap type) {
    requireDimensions(sizes);
    requireEntries(sizes.length, "sizes", blocks.length, "block sizes");
    requireEntries(sizes.length, "sizes", grid.length, "grid sizes");
    int[] place = new int[sizes.length];
    int rest = rank;
    for (int d = sizes.length - 1; d >= 0; d--) {
      if (blocks[d] < 1 || grid[d] < 1) {
        throw new MpiError(
            ErrorClass.ARG,
            "dimension %d has blocks of %d for %d ranks; both must be positive"
                .formatted(d, blocks[d], grid[d]));
      }
      place[d] = rest % grid[d];
      rest /= grid[d];
    }
    if (rank < 0 || rest != 0) {
      throw new MpiError(
          ErrorClass.ARG, "rank " + rank + " is outside the grid " + Arrays.toString(grid));
    }
    TypeMap share = type;
    for (int i = 0; i < sizes.length; i++) {
      int d = rowMajor ? sizes.length - 1 - i : i;
      share = dealt(sizes[d], blocks[d], grid[d], place[d], share);
    }
    return share;
  }

  /** A rank's whole blocks in one dimension, and then the short one at the end if it has that. */
  private static TypeMap dealt(long size, long block, long ranks, long place, TypeMap type) {
    long first = Math.min(size, place * block);
    long round = ranks * block;
    long whole = Math.ceilDiv(Math.max(0, size / block - place), ranks);
    long tailStart = Math.min(size, first + whole * round);
    TypeMap wholeBlocks = vector(whole, Math.min(block, size), Math.min(round, size), type);
    TypeMap share =
        struct(
            new long[] {1, size - tailStart},
            new long[] {bytes(first, type), bytes(tailStart, type)},
            new TypeMap[] {wholeBlocks, type});
    return resized(share, 0, bytes(size, type));
  }

  static TypeMap repeat(long count, long stride, TypeMap type) {
    if (count < 0) {
      throw new MpiError(ErrorClass.COUNT, "the count " + count + " is negative");
    }
    return new TypeMap(new Recipe.Repeat(count, stride, type));
  }

  private static long bytes(long extents, TypeMap type) {
    try {
      return Math.multiplyExact(extents, type.extent());
    } catch (ArithmeticException overflow) {
      throw Layout.tooLarge(overflow);
    }
  }

  private static void requireDimensions(int[] sizes) {
    if (sizes.length == 0 || Arrays.stream(sizes).anyMatch(size -> size < 1)) {
      throw new MpiError(
          ErrorClass.ARG, "an array needs positive sizes, not " + Arrays.toString(sizes));
    }
  }

  private static void requireEntries(int wanted, String of, int given, String what) {
    if (given < wanted) {
      throw new MpiError(
          ErrorClass.ARG, "there are " + wanted + " " + of + " but only " + given + " " + what);
    }
  }
}
