package org.jmca.runtime.osc;

import static org.jmca.spi.Communicator.PROC_NULL;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Request;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.spi.osc.Flavor;
import org.jspecify.annotations.Nullable;

/**
 * Checks a window's accesses and hands them to its module. The caller has checked its own buffers.
 * A sound access takes no lock here and allocates nothing, unless it must wait for its target.
 */
public final class Accesses {
  private static final long NOWHERE = Long.MIN_VALUE;
  private static final long BEYOND = 1L << 61;

  private final ModuleLink link;
  private final Epoch epoch;
  private final ActiveTarget active;
  private final long[] sizes;
  private final long[] units;
  private final ElementKind[] kinds;
  private final boolean dynamic;

  Accesses(ModuleLink link, Epoch epoch, ActiveTarget active, WindowShape shape) {
    this.link = link;
    this.epoch = epoch;
    this.active = active;
    this.sizes = shape.sizes();
    this.units = shape.units();
    this.kinds = shape.kinds();
    this.dynamic = shape.flavor() == Flavor.DYNAMIC;
  }

  public void put(
      Object base,
      long offset,
      int count,
      TypeMap type,
      int target,
      long displacement,
      int targetCount,
      TypeMap targetType) {
    long bytes = count * type.size();
    long address = locate("Win.put", target, displacement, targetCount, targetType);
    requireRoom(bytes, targetCount * targetType.size(), "target");
    if (address != NOWHERE && bytes != 0) {
      link.progress.beginUnlockedWork();
      try {
        link.module().put(base, offset, type, bytes, target, address, targetType);
      } finally {
        link.progress.endUnlockedWork();
      }
      link.keepPace("Win.put", target);
    }
  }

  public void get(
      Object base,
      long offset,
      int count,
      TypeMap type,
      int target,
      long displacement,
      int targetCount,
      TypeMap targetType) {
    long address = locate("Win.get", target, displacement, targetCount, targetType);
    long bytes = targetCount * targetType.size();
    requireRoom(bytes, count * type.size(), "origin");
    if (address != NOWHERE && bytes != 0) {
      link.progress.beginUnlockedWork();
      try {
        link.module().get(base, offset, type, bytes, target, address, targetType);
      } finally {
        link.progress.endUnlockedWork();
      }
      link.keepPace("Win.get", target);
    }
  }

  /** With a null result, nothing is fetched. {@code NO_OP} ignores the operands. */
  public void accumulate(
      Predefined op,
      Object base,
      long offset,
      int count,
      TypeMap type,
      @Nullable Object result,
      long resultOffset,
      int resultCount,
      TypeMap resultType,
      int target,
      long displacement,
      int targetCount,
      TypeMap targetType) {
    String call = result == null ? "Win.accumulate" : "Win.getAccumulate";
    long address = locate(call, target, displacement, targetCount, targetType);
    long room = targetCount * targetType.size();
    long bytes = op == Predefined.NO_OP ? room : count * type.size();
    requireRoom(bytes, room, "target");
    if (result != null) {
      requireRoom(bytes, resultCount * resultType.size(), "result");
    } else if (op == Predefined.NO_OP) {
      throw new MpiError(ErrorClass.OP, "NO_OP is only for calls that fetch");
    }
    if (bytes != 0) {
      checkOperation(op, type, resultType, targetType);
    }
    if (address != NOWHERE && bytes != 0) {
      checkMemory(op, target, targetType);
      link.progress.beginUnlockedWork();
      try {
        link.module()
            .accumulate(
                op,
                base,
                offset,
                type,
                result,
                resultOffset,
                resultType,
                bytes,
                target,
                address,
                targetType);
      } finally {
        link.progress.endUnlockedWork();
      }
      link.keepPace(call, target);
    }
  }

  public void fetchAndOp(
      Predefined op,
      Object base,
      long offset,
      Object result,
      long resultOffset,
      TypeMap type,
      int target,
      long displacement) {
    if (!type.isPredefined()) {
      throw new MpiError(ErrorClass.TYPE, "fetchAndOp takes a predefined type, not " + type);
    }
    checkOperation(op, type, type, type);
    long address = locate("Win.fetchAndOp", target, displacement, 1, type);
    if (address != NOWHERE) {
      checkMemory(op, target, type);
      link.progress.beginUnlockedWork();
      try {
        link.module()
            .accumulate(
                op,
                base,
                offset,
                type,
                result,
                resultOffset,
                type,
                type.size(),
                target,
                address,
                type);
      } finally {
        link.progress.endUnlockedWork();
      }
      link.keepPace("Win.fetchAndOp", target);
    }
  }

  public void compareAndSwap(
      Object base,
      long offset,
      Object expected,
      long expectedOffset,
      Object result,
      long resultOffset,
      TypeMap type,
      int target,
      long displacement) {
    if (!type.isPredefined() || !type.isContiguous() || type.size() > Long.BYTES) {
      throw new MpiError(
          ErrorClass.TYPE, "compareAndSwap takes a predefined type of up to 8 bytes, not " + type);
    }
    long address = locate("Win.compareAndSwap", target, displacement, 1, type);
    if (address != NOWHERE) {
      checkMemory(Predefined.REPLACE, target, type);
      link.progress.beginUnlockedWork();
      try {
        link.module()
            .compareAndSwap(
                base,
                offset,
                expected,
                expectedOffset,
                result,
                resultOffset,
                type,
                target,
                address);
      } finally {
        link.progress.endUnlockedWork();
      }
      link.keepPace("Win.compareAndSwap", target);
    }
  }

  /** A request that completes when this rank's accesses to the target are done with its buffers. */
  public AccessRequest request(String call, int target) {
    Request flush = target == PROC_NULL ? null : link.module().flush(target, true);
    if (flush != null) {
      // Requests of empty accesses meet no congestion, and must not pile up either.
      link.breathe(1);
    }
    return AccessRequest.of(call, link, target, flush);
  }

  /** The byte offset of a displacement, once the access is known to be in range and in an epoch. */
  private long locate(String call, int target, long displacement, int count, TypeMap type) {
    if (count < 0) {
      throw new MpiError(ErrorClass.COUNT, "the target count " + count + " is negative");
    }
    if (target == PROC_NULL) {
      return NOWHERE;
    }
    link.checkRank(target);
    long address;
    long start;
    long end;
    try {
      address = Math.multiplyExact(displacement, units[target]);
      long bytes = Math.multiplyExact(count, type.size());
      start = type.isContiguous() ? address : Math.addExact(address, type.spanStart(count));
      end = Math.addExact(start, type.isContiguous() ? bytes : type.span(count));
    } catch (ArithmeticException overflow) {
      throw beyondAnyWindow(call, target, displacement, count, overflow);
    }
    if (displacement < 0
        || (start != end && (start < 0 || end > (dynamic ? BEYOND : sizes[target])))) {
      throw outside(call, target, displacement, start, end);
    }
    if (!epoch.admits(target)) {
      enterEpoch(call, target, start, end);
    }
    return address;
  }

  /** Only the target knows what a dynamic window holds. */
  private void checkMemory(Predefined op, int target, TypeMap type) {
    ElementKind remote = kinds[target];
    if (!op.suits(remote, type)) {
      throw new MpiError(
          ErrorClass.TYPE,
          "cannot update values of %s in rank %d of %s, which holds %s"
              .formatted(type, target, link, remote));
    }
  }

  private void enterEpoch(String call, int target, long start, long end) {
    link.locked(
        () -> {
          if (!active.admit(call, target)) {
            throw link.misuse(
                call,
                "reaches %s outside an epoch; a fence, a start or a lock must include that rank"
                    .formatted(range(target, start, end)));
          }
        });
  }

  private MpiError outside(String call, int target, long displacement, long start, long end) {
    String limit =
        displacement < 0
            ? "the displacement " + displacement + " is negative"
            : dynamic
                ? "no memory has such an address"
                : "its part has " + sizes[target] + " bytes";
    return new MpiError(
        displacement < 0 ? ErrorClass.DISP : ErrorClass.RMA_RANGE,
        "%s on %s reaches %s, but %s".formatted(call, link, range(target, start, end), limit));
  }

  private MpiError beyondAnyWindow(
      String call, int target, long displacement, int count, ArithmeticException overflow) {
    return new MpiError(
        ErrorClass.RMA_RANGE,
        "%s on %s reaches beyond byte 2^63 of rank %d, with displacement %d and count %d"
            .formatted(call, link, target, displacement, count),
        overflow);
  }

  private static String range(int target, long start, long end) {
    return (start == end ? "byte " + start : "bytes " + start + " to " + (end - 1))
        + " of rank "
        + target;
  }

  private static void requireRoom(long bytes, long room, String side) {
    if (bytes > room) {
      throw new MpiError(
          ErrorClass.TRUNCATE,
          "the access moves %d bytes, but the %s's count and type hold %d"
              .formatted(bytes, side, room));
    }
  }

  private static void checkOperation(Predefined op, TypeMap type, TypeMap result, TypeMap target) {
    TypeMap element = target.element();
    if (element == null || type.element() != element || result.element() != element) {
      throw new MpiError(
          ErrorClass.TYPE,
          "an accumulate's types must be built from one predefined type, unlike %s and %s"
              .formatted(type.element() == element ? result : type, target));
    }
    if (!op.isDefinedOn(element)) {
      throw new MpiError(ErrorClass.OP, op + " is not defined on " + element);
    }
  }
}
