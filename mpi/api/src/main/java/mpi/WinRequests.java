package mpi;

import java.nio.Buffer;
import org.jmca.runtime.osc.AccessRequest;
import org.jmca.runtime.osc.Window;
import org.jspecify.annotations.Nullable;

/** The accesses of a {@link Win} that return a request. */
abstract class WinRequests extends WinAccesses {
  WinRequests(Session session, Window window) {
    super(session, window);
  }

  /** As {@code put}, with a request that completes when the origin's buffer may be used again. */
  public Request rPut(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return rPut(origin, orgCount, orgType, targetRank, (long) targetDisp, targetCount, targetType);
  }

  /** The same for any kind of buffer, and any displacement. */
  public Request rPut(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    put(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
    return request("Win.rPut", targetRank);
  }

  /** As {@code get}, with a request that completes when the data has arrived. */
  public Request rGet(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    return rGet(origin, orgCount, orgType, targetRank, (long) targetDisp, targetCount, targetType);
  }

  /** The same for any kind of buffer, and any displacement. */
  public Request rGet(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType)
      throws MPIException {
    get(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType);
    return request("Win.rGet", targetRank);
  }

  /**
   * As {@code accumulate}, with a request that completes when the origin's buffer may be used
   * again.
   */
  public Request rAccumulate(
      @Nullable Buffer origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      int targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    return rAccumulate(
        origin, orgCount, orgType, targetRank, (long) targetDisp, targetCount, targetType, op);
  }

  /** The same for any kind of buffer, and any displacement. */
  public Request rAccumulate(
      @Nullable Object origin,
      int orgCount,
      Datatype orgType,
      int targetRank,
      long targetDisp,
      int targetCount,
      Datatype targetType,
      Op op)
      throws MPIException {
    accumulate(origin, orgCount, orgType, targetRank, targetDisp, targetCount, targetType, op);
    return request("Win.rAccumulate", targetRank);
  }

  /** As {@code getAccumulate}, with a request that completes when the data has arrived. */
  public Request rGetAccumulate(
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
    return rGetAccumulate(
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
  public Request rGetAccumulate(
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
    getAccumulate(
        origin,
        orgCount,
        orgType,
        resultAddr,
        resultCount,
        resultType,
        targetRank,
        targetDisp,
        targetCount,
        targetType,
        op);
    return request("Win.rGetAccumulate", targetRank);
  }

  private Request request(String call, int targetRank) throws MPIException {
    AccessRequest access = call(window -> window.accesses().request(call, targetRank));
    return new Request(session.world(), access) {
      @Override
      public void free() throws MPIException {
        boolean wasActive = !isNull();
        super.free();
        if (wasActive) {
          access.markFreed();
        }
      }

      @Override
      void deactivate(org.jmca.spi.Request complete) {
        access.markSeen();
        super.deactivate(complete);
      }

      @Override
      MPIException fail(MPIException error) throws MPIException {
        return WinRequests.this.fail(error);
      }
    };
  }
}
