package mpi;

import static mpi.MPIException.guard;
import static mpi.MPIException.guardVoid;

import java.util.Objects;
import java.util.stream.IntStream;
import org.jmca.runtime.Messages;
import org.jmca.runtime.request.Completions;
import org.jmca.spi.MpiError;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * A send or a receive in progress. Once a wait or a test has reported its end it is inactive. The
 * calls on arrays pass over inactive requests and null elements.
 */
public class Request {
  private final @Nullable Operation operation;
  private @Nullable Transfer transfer;

  Request(@Nullable Operation operation) {
    this.operation = operation;
  }

  /** Waits for its end. An inactive request gives an empty status. */
  public Status Wait() throws MPIException {
    return Objects.requireNonNull(complete(true));
  }

  /** Its status if it has ended, or else null. */
  public @Nullable Status Test() throws MPIException {
    return complete(false);
  }

  /** Tries to cancel it. It must still be waited for. */
  public void Cancel() throws MPIException {
    Transfer active = transfer;
    if (active != null) {
      guardVoid(() -> operation().messages().cancel(active));
    }
  }

  /** Whether it is inactive. */
  public boolean Is_null() throws MPIException {
    return transfer == null;
  }

  /** Forgets it, while the transfer goes on. This is mpiJava's; MPJ Express lacks it. */
  public void Free() throws MPIException {
    if (transfer != null) {
      operation().observer().ended(transfer, false);
    }
    transfer = null;
  }

  /** Does nothing: the garbage collector frees it. */
  @Override
  @SuppressWarnings({"removal", "Finalize"}) // Programs call it. The JVM passes over an empty one.
  public void finalize() throws MPIException {}

  /** Waits for one. The status has its index, or {@link MPI#UNDEFINED} if none is active. */
  public static Status Waitany(@Nullable Request[] requests) throws MPIException {
    Status[] ended = some(requests, true, 1);
    return ended == null ? new Status() : ended[0];
  }

  /** As {@link #Waitany}, but null if it would wait. */
  public static @Nullable Status Testany(@Nullable Request[] requests) throws MPIException {
    Status[] ended = some(requests, false, 1);
    return ended == null ? new Status() : ended.length == 0 ? null : ended[0];
  }

  /** Waits for all, and gives a status for each element. */
  public static Status[] Waitall(@Nullable Request[] requests) throws MPIException {
    return Objects.requireNonNull(all(requests, true));
  }

  /** As {@link #Waitall}, but null if it would wait. */
  public static Status @Nullable [] Testall(@Nullable Request[] requests) throws MPIException {
    return all(requests, false);
  }

  /**
   * Waits for at least one, and gives the statuses of all that have ended; null if none is active.
   */
  public static Status @Nullable [] Waitsome(@Nullable Request[] requests) throws MPIException {
    return some(requests, true, requests.length);
  }

  /** As {@link #Waitsome}, but empty if it would wait. */
  public static Status @Nullable [] Testsome(@Nullable Request[] requests) throws MPIException {
    return some(requests, false, requests.length);
  }

  final void begin() {
    if (transfer != null) {
      throw new MPIException("the request is active already; wait for it before the next Start");
    }
    try {
      transfer = operation().startApart();
      operation().observer().began(transfer);
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  private Operation operation() {
    return Objects.requireNonNull(operation);
  }

  private @Nullable Status complete(boolean waits) {
    Transfer active = transfer;
    try {
      if (active != null && waits) {
        operation().messages().await(active);
      } else if (active != null && !operation().messages().test(active)) {
        return null;
      }
      return finish();
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  private Status finish() {
    Transfer ended = transfer;
    transfer = null;
    if (ended == null) {
      return new Status();
    }
    operation().observer().ended(ended, true);
    return operation().finish(ended);
  }

  private static Status @Nullable [] all(@Nullable Request[] requests, boolean waits) {
    Completions completions = completions(requests, waits);
    return completions == null || guard(completions::all)
        ? finish(requests, IntStream.range(0, requests.length).toArray())
        : null;
  }

  private static Status @Nullable [] some(@Nullable Request[] requests, boolean waits, int most) {
    Completions completions = completions(requests, waits);
    return completions == null ? null : finish(requests, guard(() -> completions.some(most)));
  }

  /** One request's failure does not keep the others' data from the program. */
  private static Status[] finish(@Nullable Request[] requests, int[] indexes) {
    Status[] statuses = new Status[indexes.length];
    MpiError failure = null;
    for (int i = 0; i < indexes.length; i++) {
      Request request = requests[indexes[i]];
      try {
        statuses[i] = request == null ? new Status() : request.finish();
        statuses[i].index = indexes[i];
      } catch (MpiError e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw MPIException.of(failure);
    }
    return statuses;
  }

  /** Null if no request is active. */
  private static @Nullable Completions completions(@Nullable Request[] requests, boolean waits) {
    @Nullable Transfer[] transfers = new Transfer[requests.length];
    Messages messages = null;
    for (int i = 0; i < requests.length; i++) {
      Request request = requests[i];
      if (request != null && request.transfer != null) {
        transfers[i] = request.transfer;
        messages = request.operation().messages();
      }
    }
    return messages == null ? null : new Completions(messages, transfers, waits);
  }
}
