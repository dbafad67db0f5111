package mpi;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Reduction;

/**
 * A user's function on one datatype. The function works on copies of the operands, so it can
 * neither change a send buffer nor touch the gaps of a receive buffer.
 */
record UserReduction(UserFunction function, boolean isCommutative, Datatype datatype)
    implements Reduction {
  /** The function gets at most this many bytes at a time, unless one element is larger. */
  private static final int CHUNK = 1 << 20;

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
    if (bytes(1, type) > Integer.MAX_VALUE / 2 - Long.BYTES) {
      throw new MpiError(
          ErrorClass.OP,
          "a user operation takes elements of less than 1 GiB, not " + bytes(1, type) + " bytes");
    }
  }

  @Override
  public void apply(
      Object in, long inOffset, Object inOut, long inOutOffset, long count, TypeMap type) {
    long most = Math.max(1, CHUNK / Math.max(1, Math.abs(type.extent())));
    for (long done = 0; done < count; done += most) {
      long at = done * type.extent();
      applyChunk(
          in, inOffset + at, inOut, inOutOffset + at, (int) Math.min(most, count - done), type);
    }
  }

  private void applyChunk(Object in, long inAt, Object inOut, long at, int count, TypeMap type) {
    int unit = datatype.base().size();
    int bytes = Math.toIntExact(Math.ceilDiv(bytes(count, type), unit) * unit);
    long origin = Math.max(0, -type.spanStart(count));
    long data = count * type.size();
    try (UserOperands operands = UserOperands.borrow(bytes)) {
      Object left = Buffers.base(operands.in());
      Object right = Buffers.base(operands.inOut());
      TypeMap.copy(in, inAt, type, left, origin, type, data);
      TypeMap.copy(inOut, at, type, right, origin, type, data);
      if (datatype.base() == Primitive.BOOLEAN) {
        function.callOnArrays(operands.in(), operands.inOut(), count, datatype);
      } else {
        function.call(operands.in(), operands.inOut(), count, datatype);
      }
      TypeMap.copy(right, origin, type, inOut, at, type, data);
    } catch (MPIException e) {
      throw new MpiError(ErrorClass.OTHER, name() + " failed: " + e.getMessage(), e);
    }
  }

  /** From the first origin, or from the lowest data if that lies before it, to the last extent. */
  private static long bytes(int count, TypeMap type) {
    return Math.max(count * type.extent(), Math.max(0, type.spanStart(count)) + type.span(count));
  }
}
