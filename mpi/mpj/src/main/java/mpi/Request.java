package mpi;

import static mpi.MPIException.guard;
import static mpi.MPIException.guardVoid;

import java.util.Objects;
import java.util.stream.IntStream;
import org.jmca.runtime.request.Completions;
import org.jmca.runtime.request.Messages;
import org.jmca.spi.MpiError;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * A send or a receive in progress. Once a wait or a test has reported its end it is inactive. The
 * calls on arrays pass over inactive requests and null elements.
 */
public class Request {
  private @Nullable Operation active;
  private boolean unstarted;

  Request(boolean unstarted) {
    this.unstarted = unstarted;
  }

  /** Waits for its end. An inactive request gives {@link MPI#EMPTY_STATUS}. */
  public Status Wait() throws MPIException {
    return Objects.requireNonNull(complete(true));
  }

  /**
   * Its status if it has ended, or else null, as also before a persistent request's first start.
   */
  public @Nullable Status Test() throws MPIException {
    return unstarted ? null : complete(false);
  }

  /**
   * Cancels a receive that no message has matched. A send is still delivered, as in MPJ Express,
   * but no longer waits for that. Either must still be waited for.
   */
  public void Cancel() throws MPIException {
    if (active != null) {
      guardVoid(active::cancel);
    }
  }

  /** Whether it has been started, and a wait or a test has reported its end. */
  public boolean Is_null() throws MPIException {
    return active == null && !unstarted;
  }

  /** Forgets it, while the transfer goes on. This is mpiJava's; MPJ Express lacks it. */
  public void Free() throws MPIException {
    Operation freed = active;
    active = null;
    unstarted = false;
    if (freed != null) {
      guardVoid(freed::free);
    }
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

  /** As {@link #Waitany}, but null if it would wait or none is active. */
  public static @Nullable Status Testany(@Nullable Request[] requests) throws MPIException {
    Status[] ended = some(requests, false, 1);
    return ended == null || ended.length == 0 ? null : ended[0];
  }

  /** Waits for all, and gives a status for each element that is not null. */
  public static @Nullable Status[] Waitall(@Nullable Request[] requests) throws MPIException {
    return Objects.requireNonNull(all(requests, true));
  }

  /** As {@link #Waitall}, but null if it would wait. */
  public static @Nullable Status @Nullable [] Testall(@Nullable Request[] requests)
      throws MPIException {
    return all(requests, false);
  }

  /**
   * Waits for at least one, and gives the statuses of all that have ended; null if none is active.
   */
  public static Status @Nullable [] Waitsome(@Nullable Request[] requests) throws MPIException {
    return requests.length == 0 ? new Status[0] : some(requests, true, requests.length);
  }

  /** As {@link #Waitsome}, but empty if it would wait or none is active. */
  public static Status[] Testsome(@Nullable Request[] requests) throws MPIException {
    return Objects.requireNonNullElse(some(requests, false, requests.length), new Status[0]);
  }

  final void begin(Operation operation) {
    if (active != null && active.receives()) {
      throw new MPIException("the receive is active already; wait for it before the next Start");
    }
    if (active != null) {
      Free();
    }
    try {
      operation.startForRequest();
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
    active = operation;
    unstarted = false;
  }

  private @Nullable Status complete(boolean waits) {
    Operation operation = active;
    try {
      if (operation != null && waits) {
        operation.messages().await(operation.transfer());
      } else if (operation != null && !operation.messages().test(operation.transfer())) {
        return null;
      }
      FreedReceives.deliver();
      return operation == null ? MPI.EMPTY_STATUS : finish();
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  private Status finish() {
    Operation ended = active;
    active = null;
    return ended == null ? new Status() : ended.finishRequest();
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
    guardVoid(FreedReceives::deliver);
    Status[] statuses = new Status[indexes.length];
    MpiError failure = null;
    for (int i = 0; i < indexes.length; i++) {
      Request request = requests[indexes[i]];
      try {
        if (request != null) {
          statuses[i] = request.finish();
          statuses[i].index = indexes[i];
        }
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
      if (request != null && request.active != null) {
        transfers[i] = request.active.transfer();
        messages = request.active.messages();
      }
    }
    return messages == null ? null : new Completions(messages, transfers, waits);
  }
}
