package mpi;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * An operation that has begun. Its buffer belongs to the library until a wait or a test has seen it
 * complete, which makes the request {@linkplain #isNull() null}. A null or inactive request counts
 * as complete, with an empty status.
 *
 * <p>An operation's error goes to its communicator's handler, in the call that completes it. The
 * All and Some calls complete their requests first, and then fail with {@code ERR_IN_STATUS}: see
 * {@link MPIException#getStatuses()}. A dead rank or a revocation ends an All call at once, and the
 * requests that it leaves active have the status {@code ERR_PENDING}. A null element in an array is
 * {@code ERR_REQUEST}.
 */
public class Request implements Freeable {
  // Null only for MPI.REQUEST_NULL, which belongs to no session.
  final @Nullable CommHandle comm;

  private org.jmca.spi.@Nullable Request active;

  // While there is one, its thread and the program's may both end the operation, under this
  // monitor.
  private volatile @Nullable RequestFuture<?> future;

  Request(@Nullable CommHandle comm, org.jmca.spi.@Nullable Request begun) {
    this.comm = comm;
    if (begun != null) {
      activate(begun);
    }
  }

  /** Waits until it is complete. */
  public void waitFor() throws MPIException {
    org.jmca.spi.Request begun = active;
    advance(begun, true);
    finish(begun);
  }

  /** Waits until it is complete, and returns its status. */
  public Status waitStatus() throws MPIException {
    org.jmca.spi.Request begun = active;
    waitFor();
    return Status.of(begun);
  }

  /** Whether it is complete, without waiting. */
  public boolean test() throws MPIException {
    org.jmca.spi.Request begun = active;
    boolean complete = advance(begun, false);
    if (complete) {
      finish(begun);
    }
    return complete;
  }

  /** Its status if it is complete, or else null. */
  public @Nullable Status testStatus() throws MPIException {
    org.jmca.spi.Request begun = active;
    return test() ? Status.of(begun) : null;
  }

  /** As {@link #testStatus()}, but the request stays as it is, to be waited for or freed. */
  public @Nullable Status getStatus() throws MPIException {
    org.jmca.spi.Request begun = active;
    if (!advance(begun, false)) {
      return null;
    }
    letGo(true);
    return Status.of(begun);
  }

  /**
   * A future that completes with the operation's status, with no further call. The request is then
   * null or inactive, as after a wait. An error goes to the handler, and then fails the future.
   *
   * <p>Callbacks run on threads of the library, outside its lock, and may block and call MPI.
   * Cancelling the future, or a time limit such as {@code orTimeout}, cancels a send or a receive.
   * If it is too late for that, or the operation is of another kind, {@code cancel} returns false.
   */
  public CompletableFuture<Status> toFuture() throws MPIException {
    check();
    RequestFuture<Status> fresh;
    synchronized (this) {
      org.jmca.spi.Request begun = active;
      if (begun == null) {
        return CompletableFuture.completedFuture(Status.of(null));
      } else if (future != null) {
        @SuppressWarnings("unchecked") // That of an object has a request which no program holds.
        CompletableFuture<Status> known = (CompletableFuture<Status>) future;
        return known;
      }
      fresh = futureOf(begun, () -> Status.of(begun));
    }
    return fresh.watch();
  }

  /**
   * Asks that a send or a receive not take place. It must still be waited for, and its status says
   * whether it was {@linkplain Status#isCancelled() cancelled}.
   *
   * @throws MPIException {@code ERR_REQUEST} for a null request or a collective
   */
  public void cancel() throws MPIException {
    check();
    org.jmca.spi.Request begun = active;
    if (comm != null && begun instanceof Transfer transfer) {
      comm.session.messages().cancel(transfer);
    } else if (begun != null || isNull()) {
      String kind = begun == null ? "a null request" : begun.toString();
      throw fail(new MpiError(ErrorClass.REQUEST, kind + " cannot be cancelled"));
    }
  }

  /** Makes it null. An operation that has begun still takes place. */
  @Override
  public void free() throws MPIException {
    check();
    letGo(false);
    active = null;
  }

  /** Whether it has been completed or freed; a persistent request only by being freed. */
  public boolean isNull() {
    return active == null;
  }

  /** Waits for one request, and returns its index; {@code MPI.UNDEFINED} if none is active. */
  public static int waitAny(Request[] requests) throws MPIException {
    return waitAnyStatus(requests).getIndex();
  }

  /** As {@link #waitAny}, with the index in the request's status. */
  public static Status waitAnyStatus(Request[] requests) throws MPIException {
    return new RequestArray(requests).awaitAny();
  }

  /** Completes one request if it can, and returns its index, or else {@code MPI.UNDEFINED}. */
  public static int testAny(Request[] requests) throws MPIException {
    Status status = testAnyStatus(requests);
    return status == null ? MPI.UNDEFINED : status.getIndex();
  }

  /** As {@link #waitAnyStatus}, but returns null instead of waiting. */
  public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
    return new RequestArray(requests).any(false);
  }

  /** Waits for all the requests. */
  public static void waitAll(Request[] requests) throws MPIException {
    new RequestArray(requests).all(true);
  }

  /** Waits for all the requests, and returns their statuses in the same order. */
  public static Status[] waitAllStatus(Request[] requests) throws MPIException {
    RequestArray array = new RequestArray(requests);
    array.all(true);
    return array.statuses();
  }

  /** Completes all the requests if it can, or else none. */
  public static boolean testAll(Request[] requests) throws MPIException {
    return new RequestArray(requests).all(false);
  }

  /** As {@link #waitAllStatus}, but returns null instead of waiting. */
  public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
    RequestArray array = new RequestArray(requests);
    return array.all(false) ? array.statuses() : null;
  }

  /**
   * Waits for at least one request. Returns the indexes of the complete; null if none is active.
   */
  public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
    return new RequestArray(requests).some(true);
  }

  /** As {@link #waitSome}, with each index in its request's status. */
  public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
    return new RequestArray(requests).someStatuses(true);
  }

  /** As {@link #waitSome}, but returns an empty array instead of waiting. */
  public static int @Nullable [] testSome(Request[] requests) throws MPIException {
    return new RequestArray(requests).some(false);
  }

  /** As {@link #waitSomeStatus}, but returns an empty array instead of waiting. */
  public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
    return new RequestArray(requests).someStatuses(false);
  }

  final org.jmca.spi.@Nullable Request active() {
    return active;
  }

  final void activate(org.jmca.spi.Request begun) {
    active = begun;
    if (comm != null) {
      comm.session.began(begun);
    }
  }

  /** Lets go of the operation, which has been seen complete. */
  void deactivate(org.jmca.spi.Request complete) {
    if (future == null) {
      active = null;
    } else {
      detachFuture();
    }
    if (comm != null) {
      comm.session.ended(complete);
    }
  }

  /** Unless the program has seen that operation complete, and perhaps begun the next. */
  final synchronized void endByFuture(RequestFuture<?> ended) {
    if (future == ended && active != null) {
      deactivate(ended.begun);
    }
  }

  /** It has yet to be watched. */
  final <T> RequestFuture<T> futureOf(org.jmca.spi.Request begun, Supplier<@Nullable T> result) {
    RequestFuture<T> fresh = new RequestFuture<>(this, begun, result);
    future = fresh;
    return fresh;
  }

  private synchronized void detachFuture() {
    active = null;
    future = null;
  }

  /** As {@link #deactivate}, and reports the operation's error. */
  final void finish(org.jmca.spi.@Nullable Request complete) throws MPIException {
    if (complete != null) {
      deactivate(complete);
      MpiError error = complete.error();
      if (error != null) {
        throw fail(error);
      }
    }
  }

  final void check() throws MPIException {
    if (comm == null) {
      MPI.check();
    } else {
      comm.session.check();
    }
  }

  final MPIException fail(MpiError error) throws MPIException {
    return fail(new MPIException(error));
  }

  MPIException fail(MPIException error) throws MPIException {
    return (comm == null ? MPI.COMM_WORLD : comm).fail(error);
  }

  private void letGo(boolean seenComplete) {
    if (comm != null && active != null) {
      comm.session.observer().ended(active, seenComplete);
    }
  }

  private boolean advance(org.jmca.spi.@Nullable Request begun, boolean waits) throws MPIException {
    check();
    if (begun == null || comm == null) {
      return true;
    }
    Messages messages = comm.session.messages();
    try {
      if (!waits) {
        return messages.test(begun);
      }
      messages.await(begun);
      return true;
    } catch (MpiError e) {
      throw fail(e);
    }
  }
}
