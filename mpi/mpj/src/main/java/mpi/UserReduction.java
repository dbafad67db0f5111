package mpi;

import java.lang.reflect.Array;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * A program's function on the whole vector, which the runtime sees as one item. It gets arrays of
 * its own that start with the operands, as many functions pay no heed to their offsets.
 *
 * @param higherFirst whether the higher ranks' operand is the function's first
 */
record UserReduction(User_function function, Datatype datatype, int count, boolean higherFirst)
    implements Reduction {
  /** The order is kept in any case, so that ties fall the same way with every algorithm. */
  @Override
  public boolean isCommutative() {
    return false;
  }

  @Override
  public String name() {
    return "user operation " + function.getClass().getName();
  }

  @Override
  public boolean isUserCode() {
    return true;
  }

  @Override
  public void check(TypeMap type) {
    if (datatype.element.component == void.class) {
      throw new MpiError(ErrorClass.TYPE, datatype + " has no data to reduce");
    }
  }

  @Override
  public void apply(
      Object in, long inOffset, Object inOut, long inOutOffset, long vectors, TypeMap type) {
    Slice lower = operand(datatype.element.component);
    Slice higher = operand(datatype.element.component);
    long bytes = vectors * type.size();
    TypeMap.copy(in, inOffset, type, lower.array(), lower.byteOffset(), type, bytes);
    TypeMap.copy(inOut, inOutOffset, type, higher.array(), higher.byteOffset(), type, bytes);
    Slice result = call(lower, higher);
    TypeMap.copy(result.array(), result.byteOffset(), type, inOut, inOutOffset, type, bytes);
  }

  /** Combines two ranks' objects, which have no gaps. */
  @Nullable Object[] combine(
      Class<?> component, @Nullable Object[] lower, @Nullable Object[] higher) {
    Slice left = operand(component);
    Slice right = operand(component);
    if (lower.length != left.size() || higher.length != left.size()) {
      throw new MpiError(
          ErrorClass.COUNT,
          "the ranks reduce %d and %d objects, where this one expects %d"
              .formatted(lower.length, higher.length, left.size()));
    }
    left.fill(lower);
    right.fill(higher);
    return call(left, right).objects();
  }

  /** Returns the operand that holds the result. */
  private Slice call(Slice lower, Slice higher) {
    Slice in = higherFirst ? higher : lower;
    Slice inOut = higherFirst ? lower : higher;
    if (in.size() > 0) {
      function.Call(
          in.array(), (int) in.offset(), inOut.array(), (int) inOut.offset(), count, datatype);
    }
    return inOut;
  }

  private Slice operand(Class<?> component) {
    TypeMap type = datatype.map;
    long start = type.spanStart(count);
    long bytes = Math.max(count * type.extent(), Math.max(0, start) + type.span(count));
    int unit = datatype.element.bytes;
    return new Slice(
        Array.newInstance(component, Math.toIntExact(bytes / unit)),
        Math.max(0, -start) / unit,
        count,
        datatype);
  }
}
