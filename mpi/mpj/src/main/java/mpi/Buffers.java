package mpi;

import java.lang.reflect.Array;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/** Checks the arrays of a call before any element moves. */
final class Buffers {
  private static final byte[] NOTHING = {};

  private Buffers() {}

  /** The array, which must hold {@code count} items from the index on. */
  static Object holding(@Nullable Object buf, long index, long count, Datatype type) {
    if (count < 0) {
      throw new MpiError(ErrorClass.COUNT, "the count " + count + " is negative");
    }
    if (count == 0 || type.map.size() == 0) {
      return buf != null && type.element.isHeldBy(buf) ? buf : NOTHING;
    }
    Object array = array(buf, type);
    if (!fits(array, index, count, type)) {
      throw new MpiError(
          ErrorClass.BUFFER,
          "%d of %s at offset %d do not fit in an array of length %d"
              .formatted(count, type, index, Array.getLength(array)));
    }
    return array;
  }

  /**
   * How many of {@code count} items a receive has room for. MPJ Express minds only what arrives, so
   * programs give counts that their arrays could not hold.
   */
  static int room(@Nullable Object buf, int index, int count, Datatype type) {
    if (count <= 0 || type.map.extent() <= 0 || fits(array(buf, type), index, count, type)) {
      return count;
    }
    long afterFirst =
        type.bytes(Array.getLength(buf) - (long) index) - type.map.trueLb() - type.map.trueExtent();
    return Math.clamp(Math.floorDiv(afterFirst, type.map.extent()) + 1, 0, count);
  }

  /** The index at which an item starts. */
  static long index(int offset, long item, Datatype type) {
    return offset + item * (type.map.extent() / type.element.bytes);
  }

  private static boolean fits(Object array, long index, long count, Datatype type) {
    try {
      long start = Math.addExact(type.bytes(index), type.map.spanStart(count));
      return start >= 0 && type.map.span(count) <= type.bytes(Array.getLength(array)) - start;
    } catch (ArithmeticException beyondAnyArray) {
      return false;
    }
  }

  private static Object array(@Nullable Object buf, Datatype type) {
    if (buf == null || !type.element.isHeldBy(buf)) {
      String given = buf == null ? "null" : buf.getClass().getTypeName();
      throw new MpiError(
          ErrorClass.BUFFER,
          "%s needs a buffer of type %s[], not %s"
              .formatted(type, type.element.component.getSimpleName(), given));
    }
    return buf;
  }
}
