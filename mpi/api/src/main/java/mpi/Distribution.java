package mpi;

import java.util.Arrays;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/** Translates the constants that describe a multidimensional array. */
final class Distribution {
  private Distribution() {}

  static boolean isRowMajor(int order) {
    if (order != MPI.ORDER_C && order != MPI.ORDER_FORTRAN) {
      throw bad("the order %d is neither ORDER_C nor ORDER_FORTRAN", order);
    }
    return order == MPI.ORDER_C;
  }

  /** For each dimension, the block size that gives its distribution when dealt out in turn. */
  static int[] blocks(int ranks, int[] sizes, int[] distributions, int[] blockSizes, int[] grid) {
    int dimensions = sizes.length;
    if (distributions.length < dimensions
        || blockSizes.length < dimensions
        || grid.length < dimensions) {
      throw bad(
          "there are %d sizes, but %d distributions, %d block sizes and %d grid sizes",
          dimensions, distributions.length, blockSizes.length, grid.length);
    }
    double places = 1;
    for (int d = 0; d < dimensions; d++) {
      places *= Math.max(0, grid[d]);
    }
    if (ranks < 1 || places != ranks) {
      throw bad("the grid %s does not have %d ranks", Arrays.toString(grid), ranks);
    }
    int[] blocks = new int[dimensions];
    Arrays.setAll(blocks, d -> block(d, sizes[d], distributions[d], blockSizes[d], grid[d]));
    return blocks;
  }

  private static int block(int dimension, int size, int distribution, int block, int ranks) {
    boolean isDefault = block == MPI.DISTRIBUTE_DFLT_DARG;
    if (distribution == MPI.DISTRIBUTE_CYCLIC) {
      return isDefault ? 1 : block;
    }
    if (distribution == MPI.DISTRIBUTE_NONE) {
      if (ranks != 1) {
        throw bad("dimension %d is not distributed, yet has %d ranks", dimension, ranks);
      }
      return size;
    }
    if (distribution != MPI.DISTRIBUTE_BLOCK) {
      throw bad("dimension %d has the unknown distribution %d", dimension, distribution);
    }
    if (!isDefault && (long) block * ranks < size) {
      throw bad(
          "in dimension %d, %d blocks of %d do not cover the size %d",
          dimension, ranks, block, size);
    }
    return isDefault ? Math.ceilDiv(size, ranks) : block;
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be a new dependency
  private static MpiError bad(String format, Object... values) {
    return new MpiError(ErrorClass.ARG, format.formatted(values));
  }
}
