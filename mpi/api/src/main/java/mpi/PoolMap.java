package mpi;

import static mpi.BatchSizer.BATCH_NANOS;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * One map. The thread that takes its results also draws the inputs and cuts them into batches, and
 * only a few batches ahead. So the program's own iterator runs on its own thread, and a stream of
 * any length needs little memory.
 */
final class PoolMap<T extends @Nullable Object, R extends @Nullable Object>
    implements PoolBatch.Owner, PoolWork.Piece {
  /** Takes a result, with the index of its input. */
  interface Sink<R extends @Nullable Object> {
    void accept(long index, R result);
  }

  private static final int BATCHES_PER_THREAD = 3;

  /** Inputs that follow each other. They are suspect if a worker has died with them. */
  private record Run(long first, List<@Nullable Object> inputs, boolean isSuspect) {
    Run part(int from, int to) {
      return new Run(first + from, inputs.subList(from, to), isSuspect);
    }

    int size() {
      return inputs.size();
    }
  }

  private static final class Part extends PoolBatch {
    /** Only the consumer's thread uses it. */
    Run run;

    Part(PoolMap<?, ?> map, MemorySegment bytes, Run run) {
      super(map, map.function, bytes, run.size());
      this.run = run;
      if (run.isSuspect()) {
        suspect();
      }
    }
  }

  private sealed interface News {}

  private record Kept(Part part, int tasks) implements News {}

  private record Done(Part part, int rank, MemorySegment results, long nanos) implements News {}

  private record Orphaned(Part part) implements News {}

  private record Killed(Part part, MPIException failure) implements News {}

  private record Dropped(@Nullable Throwable failure) implements News {}

  final Thread beginner = Thread.currentThread();

  /** Its reader may leave it unfinished, and say nothing. */
  volatile boolean isStream;

  private final PoolLink link;
  private final PoolScheduler scheduler;
  private final PoolWork work;
  private final PoolBatch.SharedFunction function;
  private final Iterator<? extends T> inputs;
  private final long total;
  private final int threads;
  private final @Nullable ProgressLine line;
  private final BlockingQueue<News> news = new LinkedBlockingQueue<>();
  private final Set<Part> withScheduler = ConcurrentHashMap.newKeySet();
  private final AtomicLong unbatched = new AtomicLong();
  private volatile boolean closed;
  private volatile boolean quick;
  private volatile boolean advancing = true;

  // The consumer's.
  private final Deque<Run> returned = new ArrayDeque<>();
  private final BatchSizer sizer;
  private long drawn;
  private long finished;
  private int unread;

  /** {@code total} is negative if it is not known. */
  PoolMap(
      PoolLink link,
      PoolScheduler scheduler,
      PoolWork work,
      RankPool.Mapping<? super T, ? extends R> mapping,
      Iterator<? extends T> inputs,
      long total,
      @Nullable ProgressLine line) {
    this.link = link;
    this.scheduler = scheduler;
    this.work = work;
    this.inputs = inputs;
    this.total = total;
    this.line = line;
    threads = Math.max(1, scheduler.threads());
    sizer = new BatchSizer(threads);
    function =
        new PoolBatch.SharedFunction(
            encode(Objects.requireNonNull(mapping), "the function of a map"));
    work.add(this);
    count(Math.max(0, total));
  }

  /**
   * Hands over the results of one more batch, or returns false if there is none. Whatever it throws
   * ends the map.
   */
  boolean advance(Sink<R> sink) {
    boolean more = false;
    advancing = true;
    try {
      more = takeNext(sink);
      return more;
    } finally {
      if (!more) {
        close();
      }
    }
  }

  /** For a stream, whose reader may never come back. */
  void rest() {
    advancing = false;
    work.mayHaveEnded();
  }

  @Override
  public boolean isBusy() {
    return (advancing && !closed) || !withScheduler.isEmpty();
  }

  /** From any thread. It withdraws what is left. */
  synchronized void close() {
    if (!closed) {
      closed = true;
      List.copyOf(withScheduler).forEach(part -> scheduler.cancel(part, true));
      scheduler.forget(function);
      scheduler.unbatched.addAndGet(-unbatched.getAndSet(0));
      news.add(new Dropped(null));
      if (line != null) {
        line.end();
      }
      leaveIfOver();
    }
  }

  @Override
  public @Nullable Runnable abandon() {
    close();
    return null;
  }

  @Override
  public void kept(PoolBatch batch, int tasks) {
    quick = false;
    news.add(new Kept((Part) batch, tasks));
  }

  @Override
  public void done(PoolBatch batch, int rank, MemorySegment results, long nanos) {
    quick = nanos < 2 * BATCH_NANOS;
    ended(batch, new Done((Part) batch, rank, results, nanos));
  }

  @Override
  public void dropped(PoolBatch batch, @Nullable Throwable failure) {
    ended(batch, new Dropped(failure));
  }

  @Override
  public void orphaned(PoolBatch batch) {
    ended(batch, new Orphaned((Part) batch));
  }

  @Override
  public void killed(PoolBatch batch, MPIException failure) {
    ended(batch, new Killed((Part) batch, failure));
  }

  @Override
  public boolean isQuick() {
    return quick;
  }

  private void ended(PoolBatch batch, News outcome) {
    withScheduler.remove(batch);
    news.add(outcome);
    leaveIfOver();
  }

  private void leaveIfOver() {
    if (closed && withScheduler.isEmpty()) {
      work.remove(this);
    } else {
      work.mayHaveEnded();
    }
  }

  private boolean takeNext(Sink<R> sink) {
    while (true) {
      fillWindow();
      if (unread == 0) {
        return false;
      }
      switch (awaitNews()) {
        case Kept(Part part, int tasks) -> {
          sizer.cutTo(tasks);
          takeBack(part, tasks);
        }
        case Done done -> {
          unread--;
          deliver(done, sink);
          return true;
        }
        case Orphaned(Part part) -> {
          unread--;
          returned.add(new Run(part.run.first(), part.run.inputs(), true));
          count(part.run.size());
        }
        case Killed(Part part, MPIException failure) ->
            throw failure("the task of input " + part.run.first() + " has failed", failure);
        case Dropped(Throwable failure) ->
            throw failure == null
                ? new CancellationException("the map has been ended")
                : new CompletionException("the pool has failed: " + failure.getMessage(), failure);
      }
    }
  }

  private News awaitNews() {
    scheduler.awaiting.incrementAndGet();
    try {
      while (true) {
        if (line != null) {
          line.show(finished, total);
        }
        News next = news.poll(ProgressLine.REDRAW_MILLIS, TimeUnit.MILLISECONDS);
        if (next != null) {
          return next;
        }
      }
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      throw new CompletionException("the map was interrupted", interrupt);
    } finally {
      scheduler.awaiting.decrementAndGet();
    }
  }

  /** Results do not wait for long behind inputs that are slow to come. */
  private void fillWindow() {
    long start = System.nanoTime();
    while (unread < BATCHES_PER_THREAD * threads
        && (news.isEmpty() || unread == 0 || System.nanoTime() - start < BATCH_NANOS)
        && (!returned.isEmpty() || inputs.hasNext())) {
      Run run = returned.isEmpty() ? draw() : splitReturned();
      MemorySegment bytes = encode(run.inputs().toArray(), "an input of a map");
      sizer.sent(run.size(), bytes.byteSize());
      add(new Part(this, bytes, run));
    }
  }

  private synchronized void add(Part part) {
    if (closed) {
      throw new CancellationException("the map has been ended");
    }
    unread++;
    count(-part.run.size());
    withScheduler.add(part);
    scheduler.add(part);
  }

  private Run draw() {
    int size = sizer.next(total < 0 ? Long.MAX_VALUE : total - drawn);
    List<@Nullable Object> run = new ArrayList<>();
    long start = System.nanoTime();
    do {
      T input = inputs.next();
      run.add(size == 1 ? input : sendable(() -> Isolated.of(input), "an input of a map"));
    } while (run.size() < size && System.nanoTime() - start < BATCH_NANOS && inputs.hasNext());
    count(total < 0 ? run.size() : 0);
    drawn += run.size();
    return new Run(drawn - run.size(), run, false);
  }

  private Run splitReturned() {
    Run run = returned.removeFirst();
    int size = run.isSuspect() ? 1 : sizer.next(run.size());
    if (size < run.size()) {
      returned.addFirst(run.part(size, run.size()));
    }
    return run.part(0, size);
  }

  private void takeBack(Part part, int kept) {
    if (kept < part.run.size()) {
      returned.add(part.run.part(kept, part.run.size()));
      count(part.run.size() - kept);
      part.run = part.run.part(0, kept);
    }
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // The function's own results.
  private void deliver(Done done, Sink<R> sink) {
    Object[] results =
        (Object[]) Objects.requireNonNull(readable(done, () -> link.decode(done.results())));
    sizer.done(results.length, done.results().byteSize(), done.nanos());
    long first = done.part().run.first();
    for (int i = 0; i < results.length; i++) {
      Object result = results[i];
      if (result instanceof TaskFailure failure) {
        throw failure(
            "the task of input %d has failed on rank %d".formatted(first + i, done.rank()),
            failure.restore(link));
      }
      sink.accept(first + i, (R) readable(done, () -> Isolated.open(result, link)));
    }
    finished += results.length;
  }

  /** Keeps the status's count of what waits outside the scheduler. */
  private synchronized void count(long change) {
    if (!closed) {
      unbatched.addAndGet(change);
      scheduler.unbatched.addAndGet(change);
    }
  }

  private static @Nullable Object readable(Done done, Supplier<@Nullable Object> decoding) {
    try {
      return decoding.get();
    } catch (MpiError unreadable) {
      throw failure("a result from rank " + done.rank() + " is lost", TaskFailure.told(unreadable));
    }
  }

  private static MemorySegment encode(Object value, String what) {
    return sendable(() -> ObjectCodec.encode(value), what);
  }

  private static <V extends @Nullable Object> V sendable(Supplier<V> encoding, String what) {
    try {
      return encoding.get();
    } catch (MpiError unfit) {
      throw failure(what + " cannot be sent", TaskFailure.told(unfit));
    }
  }

  private static CompletionException failure(String what, Throwable cause) {
    return new CompletionException(what + ": " + cause, cause);
  }
}
