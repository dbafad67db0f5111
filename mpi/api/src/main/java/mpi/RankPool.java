package mpi;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * An executor whose tasks run on the other ranks.
 *
 * {@snippet :
 * RankPool.run(MPI.COMM_WORLD, pool -> {
 *   List<Double> scores = pool.map(models, model -> score(model, data));
 *   CompletableFuture<Tree> best = pool.submit(() -> search(seed));
 * });
 * }
 *
 * <p>A task, what it captures and its result are serialised, so a task works on copies. Static
 * fields are each rank's own. Any thread of rank 0 may use the pool.
 *
 * <p>In a job that survives failures, a dead worker's tasks run again on others, so a task may run
 * more than once. One that several workers die with fails with {@code ERR_PROC_FAILED}.
 */
public final class RankPool implements ExecutorService {
  /**
   * What rank 0 does with the pool.
   *
   * @param <E> what it may throw
   */
  @FunctionalInterface
  public interface Body<E extends Exception> {
    /** Runs on the thread that has called {@link RankPool#run}. */
    void run(RankPool pool) throws E;
  }

  /**
   * A task with a result.
   *
   * @param <R> the result
   */
  @FunctionalInterface
  public interface Task<R extends @Nullable Object> extends Callable<R>, Serializable {}

  /** A task with no result. */
  @FunctionalInterface
  @SuppressWarnings(
      "FunctionalInterfaceMethodChanged") // So a lambda prefers it to Runnable, and may throw.
  public interface Action extends Runnable, Serializable {
    /** Does the work. */
    void perform() throws Exception;

    /**
     * Does the work here. A checked exception becomes the cause of a {@link CompletionException}.
     */
    @Override
    default void run() {
      try {
        perform();
      } catch (RuntimeException unchecked) {
        throw unchecked;
      } catch (Exception checked) {
        throw new CompletionException(checked);
      }
    }
  }

  /**
   * The function of a map. All threads of a worker share one copy.
   *
   * @param <T> an input
   * @param <R> its result
   */
  @FunctionalInterface
  public interface Mapping<T extends @Nullable Object, R extends @Nullable Object>
      extends Serializable {
    /** Does one task. */
    R apply(T input) throws Exception;
  }

  private record NoResult(Runnable action) implements Task<@Nullable Void> {
    @Override
    public @Nullable Void call() throws Exception {
      if (action instanceof Action checked) {
        checked.perform();
      } else {
        action.run();
      }
      return null;
    }
  }

  private record GivenResult<T>(NoResult task, T result) implements Task<T> {
    @Override
    public T call() throws Exception {
      task.call();
      return result;
    }
  }

  private final PoolLink link;
  private final PoolScheduler scheduler;
  private final PoolWork work;
  private final SingleTasks tasks;
  private volatile boolean showsProgress;

  RankPool(PoolLink link, PoolScheduler scheduler, PoolWork work, Executor callbacks) {
    this.link = link;
    this.scheduler = scheduler;
    this.work = work;
    this.tasks = new SingleTasks(link, scheduler, work, callbacks);
  }

  /**
   * Collective: rank 0 runs the body, and the others run its tasks, one at a time. All return once
   * the body has returned and its tasks are done. A lone rank does both.
   *
   * @throws E on rank 0, what the body has thrown. Its tasks are cancelled first, and the other
   *     ranks return as usual
   * @throws CompletionException on rank 0, if a task of {@link #execute(Action)} has failed
   */
  public static <E extends Exception> void run(Intracomm comm, Body<E> body)
      throws MPIException, E {
    run(comm, 1, body);
  }

  /**
   * As {@link #run(Intracomm, Body)}, with this many tasks at once on the calling rank. Ranks may
   * differ in that.
   *
   * @throws MPIException {@code ERR_ARG} on every rank if a worker has no thread
   */
  public static <E extends Exception> void run(Intracomm comm, int threads, Body<E> body)
      throws MPIException, E {
    PoolRun.run(comm, threads, Objects.requireNonNull(body));
  }

  /**
   * Returns each input's result, in the order of the inputs. Free workers take the next inputs, in
   * batches if the tasks are short. The function travels once to each worker.
   *
   * @throws CompletionException with the cause, as soon as a task has failed or something cannot be
   *     serialised. The map's other tasks are cancelled
   */
  @SuppressWarnings("NullAway") // Each null is a place that a result fills.
  public <T extends @Nullable Object, R extends @Nullable Object> List<R> map(
      Iterable<T> inputs, Mapping<? super T, R> function) {
    PoolMap<T, R> map = begin(inputs.spliterator(), function);
    List<R> results = new ArrayList<>();
    PoolMap.Sink<R> sink =
        (index, result) -> {
          while (results.size() <= index) {
            results.add(null);
          }
          results.set((int) index, result);
        };
    for (boolean more = true; more; ) {
      more = map.advance(sink);
    }
    return results;
  }

  /**
   * As {@link #map}, but gives the results as they come, in any order. It draws inputs only a
   * little ahead of them, so there may be any number. Closing the stream, or the body's return,
   * cancels what is left.
   */
  public <T extends @Nullable Object, R extends @Nullable Object> Stream<R> stream(
      Stream<T> inputs, Mapping<? super T, R> function) {
    PoolMap<T, R> map = begin(inputs.spliterator(), function);
    map.isStream = true;
    map.rest();
    return StreamSupport.stream(new ResultsAsTheyCome<>(map), false)
        .onClose(map::close)
        .onClose(inputs::close);
  }

  /**
   * Whether later maps that take over a second show their rate and the time left, if standard error
   * is a terminal.
   */
  public void showProgress(boolean shows) {
    showsProgress = shows;
  }

  /** How many tasks can run at once. */
  public int parallelism() {
    return scheduler.threads();
  }

  /**
   * Copies the task, and has a worker run it. What it throws fails the future, and has the worker's
   * stack. Cancelling the future withdraws the task, and may interrupt it.
   */
  public <T extends @Nullable Object> CompletableFuture<T> submit(Task<T> task) {
    return submit((Callable<T>) task);
  }

  /** As {@link #submit(Task)}. */
  public CompletableFuture<@Nullable Void> submit(Action task) {
    return submit((Runnable) task);
  }

  /** As {@link #submit(Task)}. The future fails unless it is {@link Serializable}. */
  @Override
  public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<T> task) {
    return submit(task, new FutureTask<>(task));
  }

  /** As {@link #submit(Callable)}. */
  @Override
  public CompletableFuture<@Nullable Void> submit(Runnable task) {
    return submit(new NoResult(Objects.requireNonNull(task)), task);
  }

  /** As {@link #submit(Callable)}, and the future gets a copy of that result. */
  @Override
  public <T> CompletableFuture<T> submit(Runnable task, T result) {
    return submit(new GivenResult<>(new NoResult(Objects.requireNonNull(task)), result), task);
  }

  /** Has a worker run a task with no future. If it fails, {@link #run} throws in the end. */
  public void execute(Action task) {
    execute((Runnable) task);
  }

  /** As {@link #execute(Action)}. It is rejected unless it is {@link Serializable}. */
  @Override
  public void execute(Runnable task) {
    try {
      var _ = tasks.submit(new NoResult(Objects.requireNonNull(task)), task, work::failedUnseen);
    } catch (MpiError unfit) {
      throw new RejectedExecutionException(unfit.getMessage(), TaskFailure.told(unfit));
    }
  }

  @Override
  public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> all)
      throws InterruptedException {
    return invokeAll(all, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
  }

  @Override
  public <T> List<Future<T>> invokeAll(
      Collection<? extends Callable<T>> all, long timeout, TimeUnit unit)
      throws InterruptedException {
    List<CompletableFuture<T>> futures = submitAll(all);
    try {
      CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new)).get(timeout, unit);
    } catch (ExecutionException | CancellationException | TimeoutException _) {
      // Each future tells its own.
    } finally {
      futures.reversed().forEach(future -> future.cancel(true));
    }
    return new ArrayList<>(futures);
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> all)
      throws InterruptedException, ExecutionException {
    try {
      return invokeAny(all, Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    } catch (TimeoutException afterCenturies) {
      throw new ExecutionException(afterCenturies);
    }
  }

  @Override
  public <T> T invokeAny(Collection<? extends Callable<T>> all, long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    if (all.isEmpty()) {
      throw new IllegalArgumentException("there is no task");
    }
    List<CompletableFuture<T>> futures = submitAll(all);
    CompletableFuture<T> first = new CompletableFuture<>();
    AtomicInteger left = new AtomicInteger(futures.size());
    for (CompletableFuture<T> future : futures) {
      var _ =
          future.whenComplete(
              (result, failure) -> {
                if (failure == null) {
                  first.complete(result);
                } else if (left.decrementAndGet() == 0) {
                  first.completeExceptionally(new CompletionException(failure));
                }
              });
    }
    try {
      return first.get(timeout, unit);
    } finally {
      futures.reversed().forEach(future -> future.cancel(true));
    }
  }

  /** Takes no more tasks. The workers serve until the body has returned. */
  @Override
  public void shutdown() {
    work.shut();
  }

  @Override
  public List<Runnable> shutdownNow() {
    work.shut();
    // The last first, or each cancelled task would make room for the next.
    return work.pieces().reversed().stream()
        .map(PoolWork.Piece::abandon)
        .flatMap(Stream::ofNullable)
        .toList()
        .reversed();
  }

  @Override
  public boolean isShutdown() {
    return work.isShut();
  }

  @Override
  public boolean isTerminated() {
    return work.isOver();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    return work.awaitOver(unit.toNanos(timeout));
  }

  private <T extends @Nullable Object> CompletableFuture<T> submit(
      Callable<T> task, Runnable asGiven) {
    try {
      return tasks.submit(task, asGiven, _ -> {});
    } catch (MpiError unfit) {
      return CompletableFuture.failedFuture(TaskFailure.told(unfit));
    }
  }

  private <T> List<CompletableFuture<T>> submitAll(Collection<? extends Callable<T>> all) {
    return List.copyOf(all).stream().map(task -> submit(task)).toList();
  }

  private <T extends @Nullable Object, R extends @Nullable Object> PoolMap<T, R> begin(
      Spliterator<T> inputs, Mapping<? super T, R> function) {
    return new PoolMap<>(
        link,
        scheduler,
        work,
        function,
        Spliterators.iterator(inputs),
        inputs.getExactSizeIfKnown(),
        showsProgress ? ProgressLine.onTerminal() : null);
  }
}
