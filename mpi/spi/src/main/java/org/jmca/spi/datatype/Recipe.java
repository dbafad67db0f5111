package org.jmca.spi.datatype;

/** How a type was made. Every constructor of the standard comes down to these four. */
sealed interface Recipe {
  /** One primitive value. */
  record Value(Primitive kind) implements Recipe {}

  /** Copies of a type, {@code stride} bytes apart. */
  record Repeat(long count, long stride, TypeMap type) implements Recipe {}

  /** A type with bounds of the user's choice. */
  record Resize(TypeMap type, long lb, long extent) implements Recipe {}

  /** Blocks of consecutive elements at byte displacements. It owns the arrays that it is given. */
  final class Blocks implements Recipe {
    final long[] lengths;
    final long[] displacements;
    final TypeMap[] types;

    /** Where each block ends in the packed element. */
    private final long[] ends;

    Blocks(long[] lengths, long[] displacements, TypeMap[] types) {
      this.lengths = lengths;
      this.displacements = displacements;
      this.types = types;
      this.ends = new long[types.length];
      for (int i = 0; i < ends.length; i++) {
        ends[i] = position(i) + bytes(i);
      }
    }

    long position(int block) {
      return block == 0 ? 0 : ends[block - 1];
    }

    long bytes(int block) {
      return lengths[block] * types[block].size();
    }

    /** The block that holds a byte of the packed element; never an empty one. */
    int blockAt(long position) {
      int low = 0;
      int high = ends.length - 1;
      while (low < high) {
        int middle = (low + high) >>> 1;
        if (ends[middle] > position) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      return low;
    }
  }
}
