package mpi;

import java.nio.ByteBuffer;
import org.jmca.spi.datatype.Memory;

/**
 * The function of a user's {@link Op}. Override one of the two forms; each sets {@code inOut[i] =
 * in[i] op inOut[i]} for {@code count} elements, where {@code in} comes from the lower ranks.
 *
 * <p>The operands are laid out by the datatype from index 0, and are valid only during the call. A
 * long reduction may be split into several calls. An exception makes the reduction fail.
 */
public abstract class UserFunction {
  /** For subclasses. */
  public UserFunction() {}

  /**
   * The form on arrays of the datatype's base element, which are {@code count} extents long. It is
   * the only form that is called for {@code MPI.BOOLEAN}.
   *
   * @throws UnsupportedOperationException unless overridden
   */
  public void call(Object inVec, Object inOutVec, int count, Datatype datatype)
      throws MPIException {
    throw new UnsupportedOperationException(
        getClass().getName() + " does not override call(Object, Object, int, Datatype)");
  }

  /**
   * The form on direct buffers in the machine's byte order. Unless overridden, it copies them to
   * arrays for the other form.
   */
  public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype)
      throws MPIException {
    callOnArrays(in, inOut, count, datatype);
  }

  final void callOnArrays(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype)
      throws MPIException {
    Object result = toArray(inOut, datatype);
    call(toArray(in, datatype), result, count, datatype);
    Memory.copy(result, 0, Buffers.base(inOut), Buffers.offset(inOut), Memory.byteSize(result));
  }

  private static Object toArray(ByteBuffer bytes, Datatype datatype) {
    int length = bytes.capacity() / datatype.base().width();
    Object array =
        switch (datatype.base()) {
          case BYTE, SIGNED_BYTE, PACKED -> new byte[length];
          case BOOLEAN -> new boolean[length];
          case CHAR -> new char[length];
          case SHORT -> new short[length];
          case INT -> new int[length];
          case LONG -> new long[length];
          case FLOAT, FLOAT_COMPLEX -> new float[length];
          case DOUBLE, DOUBLE_COMPLEX -> new double[length];
        };
    Memory.copy(Buffers.base(bytes), Buffers.offset(bytes), array, 0, Memory.byteSize(array));
    return array;
  }
}
