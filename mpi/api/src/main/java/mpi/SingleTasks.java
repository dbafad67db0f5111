package mpi;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/** The tasks that are submitted one by one. Each is a batch, and has a future. */
final class SingleTasks implements PoolBatch.Owner {
  private static final long QUICK_NANOS = 10_000_000;

  /** It must not hold on to its task, which may be large. */
  private static final class TaskFuture<T extends @Nullable Object> extends CompletableFuture<T> {
    volatile boolean interrupts = true;

    @Override
    public boolean cancel(boolean mayInterrupt) {
      interrupts = mayInterrupt;
      return super.cancel(mayInterrupt);
    }
  }

  private final class Submitted<T extends @Nullable Object> extends PoolBatch
      implements PoolWork.Piece {
    final Runnable asGiven;
    final TaskFuture<T> future = new TaskFuture<>();

    Submitted(MemorySegment bytes, Runnable asGiven) {
      super(SingleTasks.this, null, bytes, 1);
      this.asGiven = asGiven;
    }

    @Override
    public @Nullable Runnable abandon() {
      boolean unbegun = scheduler.cancel(this, true);
      var _ = future.cancel(true);
      return unbegun ? asGiven : null;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // The task's own result.
    void complete(MemorySegment results) {
      try {
        Object result = ((Object[]) link.decode(results))[0];
        if (result instanceof TaskFailure failure) {
          future.completeExceptionally(failure.restore(link));
        } else {
          future.complete((T) result);
        }
      } catch (Throwable unreadable) {
        future.completeExceptionally(TaskFailure.told(unreadable));
      }
    }
  }

  private final PoolLink link;
  private final PoolScheduler scheduler;
  private final PoolWork work;
  private final Executor callbacks;
  private volatile boolean quick;

  SingleTasks(PoolLink link, PoolScheduler scheduler, PoolWork work, Executor callbacks) {
    this.link = link;
    this.scheduler = scheduler;
    this.work = work;
    this.callbacks = callbacks;
  }

  /**
   * Throws an {@link MpiError} if the task cannot be serialised.
   *
   * @param asGiven what {@code shutdownNow} hands back
   * @param onFailure runs before the pool can end
   */
  <T extends @Nullable Object> CompletableFuture<T> submit(
      Callable<T> task, Runnable asGiven, Consumer<Throwable> onFailure) {
    MemorySegment bytes = ObjectCodec.encode(new Object[] {task});
    Submitted<T> submitted = new Submitted<>(bytes, asGiven);
    // Also if a time limit has ended it. For a batch that is done, this does nothing.
    var _ =
        submitted.future.whenComplete(
            (_, failure) -> {
              var _ = scheduler.cancel(submitted, submitted.future.interrupts);
              if (failure != null && !submitted.future.isCancelled()) {
                onFailure.accept(failure);
              }
            });
    work.add(submitted);
    scheduler.add(submitted);
    return submitted.future;
  }

  @Override
  public void kept(PoolBatch batch, int tasks) {
    throw new AssertionError("a batch of one is never cut");
  }

  @Override
  public void orphaned(PoolBatch batch) {
    throw new AssertionError("the scheduler runs a batch of one again by itself");
  }

  @Override
  public void done(PoolBatch batch, int rank, MemorySegment results, long nanos) {
    quick = nanos < QUICK_NANOS;
    end(batch, submitted -> submitted.complete(results));
  }

  @Override
  public void dropped(PoolBatch batch, @Nullable Throwable failure) {
    end(
        batch,
        submitted ->
            submitted.future.completeExceptionally(
                failure != null ? failure : new CancellationException()));
  }

  @Override
  public boolean isQuick() {
    return quick;
  }

  /** The pool stays open while the future's callbacks run, since they may submit more. */
  private void end(PoolBatch batch, Consumer<Submitted<?>> completion) {
    Submitted<?> submitted = (Submitted<?>) batch;
    callbacks.execute(
        () -> {
          try {
            completion.accept(submitted);
          } finally {
            work.remove(submitted);
          }
        });
  }
}
