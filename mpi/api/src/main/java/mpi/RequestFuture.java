package mpi;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jmca.spi.MpiError;
import org.jmca.spi.pml.ReceiveRequest;
import org.jmca.spi.pml.Transfer;
import org.jspecify.annotations.Nullable;

/**
 * The future of one operation. Whoever completes it from outside withdraws the operation first, so
 * that no message is lost.
 */
final class RequestFuture<T> extends CompletableFuture<T> {
  final org.jmca.spi.Request begun;
  private final Request handle;
  private final Session session;
  private final Supplier<@Nullable T> result;
  private volatile boolean withdrawing;

  /** {@code result} is asked once the operation has succeeded. */
  RequestFuture(Request handle, org.jmca.spi.Request begun, Supplier<@Nullable T> result) {
    this.handle = handle;
    this.session = Objects.requireNonNull(handle.comm).session;
    this.begun = begun;
    this.result = result;
  }

  RequestFuture<T> watch() {
    session.add(this);
    if (begun instanceof ReceiveRequest receive && receive.rank() == MPI.ANY_SOURCE) {
      session.rank().faults().failWithMembers(receive);
    }
    session.rank().futures().watch(begun, this::ended);
    return this;
  }

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return isDone()
        ? isCancelled()
        : begun instanceof Transfer && withdraw() && super.cancel(false);
  }

  @Override
  public boolean complete(@Nullable T value) {
    return withdraw() && super.complete(value);
  }

  @Override
  public boolean completeExceptionally(Throwable failure) {
    Objects.requireNonNull(failure);
    return withdraw() && super.completeExceptionally(failure);
  }

  /** Returns false if a transfer takes place all the same, and so will complete this. */
  private boolean withdraw() {
    if (isDone() || !(begun instanceof Transfer transfer)) {
      return true;
    }
    withdrawing = true;
    try {
      session.messages().cancel(transfer);
      session.messages().await(transfer);
    } catch (MpiError _) {
      return true; // The rank has failed, or the session is closed.
    }
    if (transfer.isCancelled()) {
      handle.endByFuture(this);
    }
    return transfer.isCancelled();
  }

  /** Its session has closed. */
  void giveUp(MpiError why) {
    session.rank().futures().giveUp(begun, why);
    if (begun instanceof Transfer transfer) {
      session.messages().cancel(transfer);
    }
  }

  private void ended(@Nullable MpiError lost) {
    try {
      session.remove(this);
      handle.endByFuture(this);
      if (lost != null || !begun.isCancelled()) {
        super.complete(outcome(lost != null ? lost : begun.error()));
      } else if (!withdrawing) {
        super.cancel(false);
      }
    } catch (Throwable failure) {
      super.completeExceptionally(failure);
    }
  }

  private @Nullable T outcome(@Nullable MpiError error) throws MPIException {
    if (error != null) {
      throw handle.fail(error);
    }
    try {
      return result.get();
    } catch (MpiError e) {
      throw handle.fail(e);
    }
  }
}
