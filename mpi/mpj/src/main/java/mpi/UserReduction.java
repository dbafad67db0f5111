package mpi;

import java.lang.reflect.Array;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * A program's function on one datatype. It gets arrays of its own that start with the operands, as
 * many functions pay no heed to their offsets.
 */
record UserReduction(User_function function, boolean isCommutative, Datatype datatype)
    implements Reduction {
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
      Object in, long inOffset, Object inOut, long inOutOffset, long count, TypeMap type) {
    Slice left = operand((int) count);
    Slice right = operand((int) count);
    long bytes = count * type.size();
    TypeMap.copy(in, inOffset, type, left.array(), left.byteOffset(), type, bytes);
    TypeMap.copy(inOut, inOutOffset, type, right.array(), right.byteOffset(), type, bytes);
    call(left, right);
    TypeMap.copy(right.array(), right.byteOffset(), type, inOut, inOutOffset, type, bytes);
  }

  /** Combines two ranks' objects, each of them {@code count} items with no gaps. */
  @Nullable Object[] combine(
      Class<?> component, int count, @Nullable Object[] lower, @Nullable Object[] higher) {
    Slice left = operand(component, count);
    Slice right = operand(component, count);
    left.fill(lower);
    right.fill(higher);
    call(left, right);
    return right.objects();
  }

  private void call(Slice left, Slice right) {
    if (left.size() > 0) {
      function.Call(
          left.array(),
          (int) left.offset(),
          right.array(),
          (int) right.offset(),
          left.count(),
          datatype);
    }
  }

  private Slice operand(int count) {
    return operand(datatype.element.component, count);
  }

  private Slice operand(Class<?> component, int count) {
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
