package mpi;

import java.nio.Buffer;
import org.jmca.runtime.osc.Accesses;
import org.jmca.runtime.osc.Window;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ElementKind;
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
      Object base = readable(origin, Buffers.moved(orgCount, targetRank), orgType);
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
      boolean moves = moves(targetRank, targetCount, targetType);
      Object base = writable(origin, needed(moves, orgCount), orgType);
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
      boolean moves = moves(targetRank, orgCount, orgType);
      Object base = readable(origin, needed(moves, orgCount), orgType);
      TypeMap type = orgType.committed();
      if (moves) {
        predefined(op).checkMemory(ElementKind.of(origin), type);
      }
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
      Predefined operation = predefined(op);
      boolean reads = operation == Predefined.NO_OP;
      boolean moves =
          reads ? moves(targetRank, targetCount, targetType) : moves(targetRank, orgCount, orgType);
      Object result = writable(resultAddr, needed(moves, resultCount), resultType);
      Object base = reads ? result : readable(origin, needed(moves, orgCount), orgType);
      Datatype operandType = reads ? resultType : orgType;
      matching(operandType, targetType);
      if (moves) {
        checkMemory(origin, resultAddr, operation, resultType.committed());
      }
      accesses.accumulate(
          operation,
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
      long count = Buffers.moved(1, targetRank);
      Object result = writable(resultAddr, count, dataType);
      Object base = operation == Predefined.NO_OP ? result : readable(origin, count, dataType);
      if (count > 0) {
        checkMemory(origin, resultAddr, operation, dataType.committed());
      }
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
      long count = Buffers.moved(1, targetRank);
      Object base = readable(origin, count, targetType);
      Object compare = readable(compareAddr, count, targetType);
      Object result = writable(resultAddr, count, targetType);
      TypeMap type = targetType.committed();

      if (count > 0) {
        checkMemory(origin, resultAddr, Predefined.REPLACE, type);
        Predefined.REPLACE.checkMemory(ElementKind.of(compareAddr), type);
      }
      accesses.compareAndSwap(
          base,
          Buffers.offset(origin, base),
          compare,
          Buffers.offset(compareAddr, compare),
          result,
          Buffers.offset(resultAddr, result),
          type,
          targetRank,
          targetDisp);
    } catch (MpiError e) {
      throw fail(e);
    }
  }

  private static boolean moves(int targetRank, int count, Datatype type) {
    return targetRank != MPI.PROC_NULL && count > 0 && type.committed().size() > 0;
  }

  /** How many elements a buffer must hold. A negative count stays, to be refused. */
  private static int needed(boolean moves, int count) {
    return moves ? count : Math.min(count, 0);
  }

  private static void checkMemory(
      @Nullable Object origin, @Nullable Object result, Predefined op, TypeMap type) {
    op.checkMemory(ElementKind.of(result), type);
    if (op != Predefined.NO_OP) {
      op.checkMemory(ElementKind.of(origin), type);
    }
  }

  private static Object readable(@Nullable Object buffer, long count, Datatype type) {
    Object base = Buffers.readable(buffer, count, type);
    Buffers.requireShared(base);
    return base;
  }

  private static Object writable(@Nullable Object buffer, long count, Datatype type) {
    Object base = Buffers.writable(buffer, count, type);
    Buffers.requireShared(base);
    return base;
  }

  /** A struct counts as bytes, and also as the one predefined type that it may be built from. */
  private static TypeMap matching(Datatype local, Datatype target) {
    TypeMap map = target.committed();
    if (local.base() != target.base()
        && map.size() > 0
        && local.committed().size() > 0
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
