package mpi;

import java.nio.Buffer;
import org.jmca.runtime.osc.Accesses;
import org.jmca.runtime.osc.Window;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/** The accesses of a {@link Win}. */
abstract class WinAccesses extends WinHandle {
  WinAccesses(Session session, Window window) {
    super(session, window);
  }

  /** Stores data in a member's part. The target's count and type may describe more than is sent. */
  public void put(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    put(origin, orgCount, orgType, targetRank, (long) targetDisp, targetCount, targetType);
  }

  /** The same for any kind of buffer, and any displacement. */
  public void put(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    Accesses accesses = open().accesses();
    try {
      Object base = readable(origin, orgCount, orgType);
      accesses.put(
          base,
          Buffers.offset(origin, base),
          orgCount,
          orgType.committed(),
          targetRank,
          targetDisp,
          targetCount,
          matching(orgType, targetType));
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /**
   * Loads data from a member's part. The origin's count and type may describe more than arrives.
   */
  public void get(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    get(origin, orgCount, orgType, targetRank, (long) targetDisp, targetCount, targetType);
  }

  /** The same for any kind of buffer, and any displacement. */
  public void get(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    Accesses accesses = open().accesses();
    try {
      Object base = writable(origin, orgCount, orgType);
      accesses.get(
          base,
          Buffers.offset(origin, base),
          orgCount,
          orgType.committed(),
          targetRank,
          targetDisp,
          targetCount,
          matching(orgType, targetType));
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /**
   * Combines data with a member's by a predefined operation, or {@code MPI.REPLACE}. Each value
   * changes atomically, and one rank's accumulates apply in the order of its calls. The types must
   * be built from one predefined type.
   */
  public void accumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    accumulate(
        origin, orgCount, orgType, targetRank, (long) targetDisp, targetCount, targetType, op);
  }

  /** The same for any kind of buffer, and any displacement. */
  public void accumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    Accesses accesses = open().accesses();
    try {
      Object base = readable(origin, orgCount, orgType);
      TypeMap type = orgType.committed();
      accesses.accumulate(
          predefined(op),
          base,
          Buffers.offset(origin, base),
          orgCount,
          type,
          null,
          0,
          0,
          type,
          targetRank,
          targetDisp,
          targetCount,
          matching(orgType, targetType));
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /**
   * As {@code accumulate}, and fetches the former values. {@code MPI.NO_OP} only fetches, and
   * ignores the origin's three arguments.
   */
  public void getAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      @Nullable Buffer resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    getAccumulate(
        origin,
        orgCount,
        orgType,
        resultAddr,
        resultCount,
        resultType,
        targetRank,
        (long) targetDisp,
        targetCount,
        targetType,
        op);
  }

  /** The same for any kind of buffer, and any displacement. */
  public void getAccumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      @Nullable Object resultAddr,
      int resultCount,
      Datatype resultType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    Accesses accesses = open().accesses();
    try {
      Object result = writable(resultAddr, resultCount, resultType);
      boolean reads = predefined(op) == Predefined.NO_OP;
      Object base = reads ? result : readable(origin, orgCount, orgType);
      Datatype operandType = reads ? resultType : orgType;
      matching(operandType, targetType);
      accesses.accumulate(
          predefined(op),
          base,
          reads ? 0 : Buffers.offset(origin, base),
          orgCount,
          operandType.committed(),
          result,
          Buffers.offset(resultAddr, result),
          resultCount,
          resultType.committed(),
          targetRank,
          targetDisp,
          targetCount,
          matching(resultType, targetType));
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /** As {@code getAccumulate}, on one value of a predefined type. */
  public void fetchAndOp(
      @Nullable Buffer origin,
      @Nullable Buffer resultAddr,
      Datatype dataType,
      int targetRank,
      int targetDisp,
      Op op)
      throws MPIException {
    fetchAndOp(origin, resultAddr, dataType, targetRank, (long) targetDisp, op);
  }

  /** The same for any kind of buffer, and any displacement. */
  public void fetchAndOp(
      @Nullable Object origin,
      @Nullable Object resultAddr,
      Datatype dataType,
      int targetRank,
      long targetDisp,
      Op op)
      throws MPIException {
    Accesses accesses = open().accesses();
    try {
      Predefined operation = predefined(op);
      Object result = writable(resultAddr, 1, dataType);
      Object base = operation == Predefined.NO_OP ? result : readable(origin, 1, dataType);
      accesses.fetchAndOp(
          operation,
          base,
          operation == Predefined.NO_OP ? 0 : Buffers.offset(origin, base),
          result,
          Buffers.offset(resultAddr, result),
          dataType.committed(),
          targetRank,
          targetDisp);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  /**
   * Atomically fetches one value of up to 8 bytes, and replaces it with the origin's if its bits
   * equal those of {@code compareAddr}.
   */
  public void compareAndSwap(
      @Nullable Buffer origin,
      @Nullable Buffer compareAddr,
      @Nullable Buffer resultAddr,
      Datatype targetType,
      int targetRank,
      int targetDisp)
      throws MPIException {
    compareAndSwap(origin, compareAddr, resultAddr, targetType, targetRank, (long) targetDisp);
  }

  /** The same for any kind of buffer, and any displacement. */
  public void compareAndSwap(
      @Nullable Object origin,
      @Nullable Object compareAddr,
      @Nullable Object resultAddr,
      Datatype targetType,
      int targetRank,
      long targetDisp)
      throws MPIException {
    Accesses accesses = open().accesses();
    try {
      Object base = readable(origin, 1, targetType);
      Object compare = readable(compareAddr, 1, targetType);
      Object result = writable(resultAddr, 1, targetType);
      accesses.compareAndSwap(
          base,
          Buffers.offset(origin, base),
          compare,
          Buffers.offset(compareAddr, compare),
          result,
          Buffers.offset(resultAddr, result),
          targetType.committed(),
          targetRank,
          targetDisp);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  private static Object readable(@Nullable Object buffer, int count, Datatype type) {
    Object base = Buffers.readable(buffer, count, type);
    Buffers.requireShared(base);
    return base;
  }

  private static Object writable(@Nullable Object buffer, int count, Datatype type) {
    Object base = Buffers.writable(buffer, count, type);
    Buffers.requireShared(base);
    return base;
  }

  /** A struct counts as bytes, and also as the one predefined type that it may be built from. */
  private static TypeMap matching(Datatype local, Datatype target) {
    TypeMap map = target.committed();
    if (local.base() != target.base()
        && (map.element() == null || map.element() != local.committed().element())) {
      throw new IllegalArgumentException(
          "both datatypes must be built from the same predefined one, unlike %s and %s"
              .formatted(local.committed(), map));
    }
    return map;
  }

  private static Predefined predefined(Op op) {
    Predefined operation = op.asPredefined();
    if (operation == null) {
      throw new MpiError(ErrorClass.OP, "a window takes only predefined operations");
    }
    return operation;
  }
}
