package org.jmca.spi.datatype;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/** Works out a type's size, bounds and plan from its recipe, by the standard's rules. */
final class Layout {
  /** No size or bound passes this, so the sum of a few of them cannot overflow. */
  static final long LIMIT = 1L << 60;

  long size;
  Signature signature = Signature.EMPTY;
  long lb;
  long ub;
  long trueLb;
  long trueUb;
  int alignment = 1;

  /** Whether the bounds were set by a resize. Such bounds hide all others, and get no padding. */
  boolean resized;

  @Nullable TypeMap element;
  final Plan plan;

  private final Plan.Builder builder = new Plan.Builder();
  private boolean bounded;

  Layout(Recipe recipe) {
    try {
      if (recipe instanceof Recipe.Value(Primitive kind)) {
        size = kind.size();
        ub = size;
        trueUb = size;
        signature = Signature.of(kind);
        alignment = kind.width();
        builder.add(0, 1, 0, Plan.run(size));
      } else if (recipe instanceof Recipe.Repeat repeat) {
        add(0, repeat.count(), repeat.stride(), repeat.type());
      } else if (recipe instanceof Recipe.Resize resize) {
        add(0, 1, 0, resize.type());
        resized = true;
        lb = limited(resize.lb());
        ub = limited(addExact(lb, resize.extent()));
      } else if (recipe instanceof Recipe.Blocks blocks) {
        for (int i = 0; i < blocks.types.length; i++) {
          TypeMap type = blocks.types[i];
          add(blocks.displacements[i], blocks.lengths[i], type.extent(), type);
        }
      }
    } catch (ArithmeticException overflow) {
      throw tooLarge(overflow);
    }
    if (!resized) {
      ub += Math.floorMod(lb - ub, alignment);
    }
    plan = builder.build();
  }

  static MpiError tooLarge(ArithmeticException overflow) {
    return new MpiError(
        ErrorClass.ARG, "the datatype's size or bounds would pass 2^60 bytes", overflow);
  }

  private void add(long offset, long count, long stride, TypeMap type) {
    if (count == 0 || (type.size() == 0 && !type.resized)) {
      return;
    }
    long last = addExact(offset, multiplyExact(count - 1, stride));
    long low = limited(Math.min(offset, last));
    long high = limited(Math.max(offset, last));
    if (type.resized || !resized) {
      boolean first = !bounded || type.resized != resized;
      lb = limited(Math.min(low + type.lb(), first ? Long.MAX_VALUE : lb));
      ub = limited(Math.max(high + type.lb() + type.extent(), first ? Long.MIN_VALUE : ub));
      resized = type.resized;
      bounded = true;
    }
    if (type.size() > 0) {
      boolean first = size == 0;
      long end = high + type.trueLb() + type.trueExtent();
      trueLb = limited(Math.min(low + type.trueLb(), first ? Long.MAX_VALUE : trueLb));
      trueUb = limited(Math.max(end, first ? Long.MIN_VALUE : trueUb));
      element = first || element == type.element() ? type.element() : null;
      size = limited(addExact(size, multiplyExact(count, type.size())));
      signature = signature.then(type.signature.times(count));
      alignment = Math.max(alignment, type.alignment);
      builder.add(offset, count, stride, type.plan);
    }
  }

  private static long limited(long bytes) {
    if (bytes > LIMIT || bytes < -LIMIT) {
      throw new ArithmeticException(bytes + " bytes");
    }
    return bytes;
  }
}
