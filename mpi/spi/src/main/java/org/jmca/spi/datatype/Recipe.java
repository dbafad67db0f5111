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

    Blocks(long[] lengths, long[] displacements, TypeMap[] types) {
      this.lengths = lengths;
      this.displacements = displacements;
      this.types = types;
    }
  }
}
