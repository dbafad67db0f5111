package org.jmca.spi.coll;

import org.jmca.spi.datatype.TypeMap;

/**
 * The input or the output of a call: some blocks of typed data in one piece of memory. There is one
 * block, or one for each rank or neighbour, or none if the buffer does not matter on this rank.
 * Modules only read it.
 */
public final class Blocks {
  static final byte[] NOTHING = {};
  private static final long[] NO_NUMBERS = {};
  private static final TypeMap[] NO_TYPES = {};

  private Object base = NOTHING;
  private long offset;
  private int number;
  private boolean uniform = true;
  private long count;
  private TypeMap type = TypeMap.BYTE;
  private long[] counts = NO_NUMBERS;
  private long[] displacements = NO_NUMBERS;
  private TypeMap[] types = NO_TYPES;

  Blocks() {}

  /** Makes it {@code blocks} consecutive blocks of {@code each} elements. */
  public void setUniform(Object newBase, long newOffset, int blocks, long each, TypeMap newType) {
    base = newBase;
    offset = newOffset;
    number = blocks;
    count = each;
    type = newType;
    uniform = true;
  }

  /** Makes it blocks that differ. {@link #setBlock} then describes each. */
  public void setVarying(Object newBase, long newOffset, int blocks) {
    setUniform(newBase, newOffset, blocks, 0, TypeMap.BYTE);
    uniform = false;
    if (counts.length < blocks) {
      counts = new long[blocks];
      displacements = new long[blocks];
      types = new TypeMap[blocks];
    }
  }

  /** The displacement is in bytes. */
  public void setBlock(int block, long displacement, long elements, TypeMap blockType) {
    displacements[block] = displacement;
    counts[block] = elements;
    types[block] = blockType;
  }

  /** Makes it the same blocks as another. */
  public void setLike(Blocks other) {
    if (other.uniform) {
      setUniform(other.base, other.offset, other.number, other.count, other.type);
      return;
    }
    setVarying(other.base, other.offset, other.number);
    for (int block = 0; block < number; block++) {
      setBlock(block, other.displacements[block], other.counts[block], other.types[block]);
    }
  }

  /** Makes it no blocks, and lets go of the memory. */
  public void clear() {
    base = NOTHING;
    number = 0;
    count = 0;
    uniform = true;
  }

  public Object base() {
    return base;
  }

  /** The number of blocks. */
  public int size() {
    return number;
  }

  /** Whether the blocks are alike and follow one another, as outside the v and w forms. */
  boolean isUniform() {
    return uniform;
  }

  /** Where a block's first element has its origin, in bytes from the start of the memory. */
  public long offset(int block) {
    return offset + (uniform ? block * count * type.extent() : displacements[block]);
  }

  public long count(int block) {
    return uniform ? count : counts[block];
  }

  public TypeMap type(int block) {
    return uniform ? type : types[block];
  }

  /** A block's packed length. */
  public long bytes(int block) {
    return count(block) * type(block).size();
  }

  /** The elements in all blocks before this one, which may be {@link #size()}. */
  public long countBefore(int block) {
    if (uniform) {
      return block * count;
    }
    long sum = 0;
    for (int i = 0; i < block; i++) {
      sum += counts[i];
    }
    return sum;
  }

  /** The packed length of all blocks. */
  public long totalBytes() {
    if (uniform) {
      return number * count * type.size();
    }
    long sum = 0;
    for (int block = 0; block < number; block++) {
      sum += bytes(block);
    }
    return sum;
  }
}
