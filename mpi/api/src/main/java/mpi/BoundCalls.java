package mpi;

import static org.jmca.spi.op.Predefined.NO_OP;

import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * The short path of the commonest blocking collectives. Each method returns whether it has made the
 * call. If not, an {@link Invocation} makes it, or finds the mistake.
 */
final class BoundCalls {
  private static final byte[] NOTHING = {};

  private BoundCalls() {}

  static boolean barrier(OpenCommunicator comm) {
    return comm.collectives()
        .tryBound(Collective.BARRIER, 0, NOTHING, NOTHING, 0, TypeMap.BYTE, NO_OP);
  }

  static boolean bcast(
      OpenCommunicator comm, @Nullable Object buf, long count, Datatype type, int root) {
    int bytes =
        isRank(comm, root) && type != null
            ? type.plainBytes(buf, count, root != comm.view().rank())
            : -1;
    return bytes > 0
        && buf != null
        && comm.collectives()
            .tryBound(Collective.BCAST, root, buf, buf, bytes, TypeMap.BYTE, NO_OP);
  }

  /** A reduce or an allReduce. Without {@code in}, it works in {@code out}. */
  static boolean reduce(
      OpenCommunicator comm,
      Collective function,
      @Nullable Object in,
      @Nullable Object out,
      long count,
      Datatype type,
      Op op,
      int root) {
    Predefined operation = op == null ? null : op.asPredefined();
    Object input = in == null ? out : in;
    boolean receives = function == Collective.ALLREDUCE || root == comm.view().rank();
    Object output = receives ? out : input;
    if (operation == null
        || type == null
        || input == null
        || output == null
        || !isRank(comm, root)) {
      return false;
    }
    int bytes = type.plainBytes(input, count, false);
    return bytes > 0
        && type.takes(operation)
        && type.isHeldBy(input)
        && (!receives || (type.plainBytes(output, count, true) > 0 && type.isHeldBy(output)))
        && comm.collectives().tryBound(function, root, input, output, bytes, type.map(), operation);
  }

  /** An allGather or an allToAll. */
  static boolean exchange(
      OpenCommunicator comm,
      Collective function,
      @Nullable Object in,
      long inCount,
      Datatype inType,
      @Nullable Object out,
      long outCount,
      Datatype outType) {
    if (in == null || out == null || inType == null || inType != outType || inCount != outCount) {
      return false;
    }
    int bytes = inType.plainBytes(in, inCount, false);
    long all = inCount * comm.view().size();
    return bytes > 0
        && outType.plainBytes(out, all, true) > 0
        && (function == Collective.ALLGATHER || inType.plainBytes(in, all, false) > 0)
        && comm.collectives().tryBound(function, 0, in, out, bytes, TypeMap.BYTE, NO_OP);
  }

  private static boolean isRank(OpenCommunicator comm, int root) {
    return root >= 0 && root < comm.view().size();
  }
}
