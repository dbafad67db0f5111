package mpi;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jmca.runtime.request.Completions;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/** One Any, All or Some call on an array of requests, whose active ones are of one session. */
final class RequestArray {
  private final Request[] requests;
  private final org.jmca.spi.@Nullable Request[] active;

  // The communicator of the first active request; null if there is none.
  private final @Nullable CommHandle comm;
  private @Nullable Completions completions;

  RequestArray(Request[] requests) throws MPIException {
    this.requests = requests;
    this.active = new org.jmca.spi.@Nullable Request[requests.length];
    CommHandle first = null;
    for (int i = 0; i < requests.length; i++) {
      Request request = requireElement(requests, i);
      active[i] = request.active();
      if (active[i] != null && request.comm != first) {
        first = first == null ? request.comm : first;
        requireSameSession(Objects.requireNonNull(first), request);
      }
    }
    MPI.check(); // Last, as a request can say more: that its own session is closed.
    this.comm = first;
  }

  static <R extends Request> R requireElement(R[] requests, int index) throws MPIException {
    if (requests[index] == null) {
      String detail = "element " + index + " of the array is null; use MPI.REQUEST_NULL";
      throw MPI.fail(new MpiError(ErrorClass.REQUEST, detail));
    }
    return requests[index];
  }

  Status awaitAny() throws MPIException {
    return Objects.requireNonNull(any(true));
  }

  /** Null while all the active requests are pending. */
  @Nullable Status any(boolean waits) throws MPIException {
    int[] complete = find(waits, 1);
    if (complete == null) {
      return Status.of(null).at(MPI.UNDEFINED);
    }
    if (complete.length == 0) {
      return null;
    }
    int index = complete[0];
    MpiError stalled = whyUnfinished(index);
    if (stalled != null) {
      throw requests[index].fail(stalled);
    }
    requests[index].finish(active[index]);
    return Status.of(active[index]).at(index);
  }

  boolean all(boolean waits) throws MPIException {
    try {
      if (comm != null && !completions(comm, waits).all()) {
        return false;
      }
    } catch (MpiError e) {
      throw Objects.requireNonNull(comm).fail(e);
    }
    int failed = -1;
    for (int index = 0; index < requests.length; index++) {
      failed = finish(index, failed);
    }
    if (failed >= 0) {
      throw failure(failed, statuses());
    }
    return true;
  }

  /** Null if no request is active. */
  int @Nullable [] some(boolean waits) throws MPIException {
    int[] complete = find(waits, requests.length);
    if (complete != null) {
      int failed = -1;
      for (int index : complete) {
        failed = finish(index, failed);
      }
      if (failed >= 0) {
        throw failure(failed, statuses(complete));
      }
    }
    return complete;
  }

  Status @Nullable [] someStatuses(boolean waits) throws MPIException {
    int[] complete = some(waits);
    return complete == null ? null : statuses(complete);
  }

  Status[] statuses() {
    Status[] statuses = new Status[active.length];
    Arrays.setAll(statuses, this::statusOf);
    return statuses;
  }

  private Status[] statuses(int[] indexes) {
    return IntStream.of(indexes).mapToObj(i -> statusOf(i).at(i)).toArray(Status[]::new);
  }

  private int @Nullable [] find(boolean waits, int most) throws MPIException {
    if (comm == null) {
      return null;
    }
    try {
      return completions(comm, waits).some(most);
    } catch (MpiError e) {
      throw comm.fail(e);
    }
  }

  private Completions completions(CommHandle first, boolean waits) {
    completions = new Completions(first.session.messages(), active, waits).endingEarly();
    return completions;
  }

  /** Null unless a fault has ended the call before this request was complete. */
  private @Nullable MpiError whyUnfinished(int index) {
    return completions == null ? null : completions.whyUnfinished(index);
  }

  private Status statusOf(int index) {
    MpiError unfinished = whyUnfinished(index);
    return unfinished == null ? Status.of(active[index]) : Status.unfinished(unfinished);
  }

  /** Returns the index of the first request that has failed so far, or -1. */
  private int finish(int index, int failed) {
    org.jmca.spi.Request complete = active[index];
    if (complete == null) {
      return failed;
    }
    MpiError unfinished = whyUnfinished(index);
    if (unfinished != null) {
      return failed < 0 && unfinished.errorClass().isFault() ? index : failed;
    }
    requests[index].deactivate(complete);
    return failed < 0 && complete.error() != null ? index : failed;
  }

  private MPIException failure(int index, Status[] statuses) throws MPIException {
    MpiError error =
        Objects.requireNonNullElseGet(
            whyUnfinished(index),
            () -> Objects.requireNonNull(Objects.requireNonNull(active[index]).error()));
    return requests[index].fail(new MPIException(index, new MPIException(error), statuses));
  }

  private static void requireSameSession(CommHandle first, Request request) throws MPIException {
    request.check();
    try {
      Session owner = Objects.requireNonNull(request.comm).session;
      first.session.requireSame(owner, ErrorClass.REQUEST, "request");
    } catch (MpiError e) {
      throw first.fail(e);
    }
  }
}
