package mpi;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import mpi.PoolLink.Kind;
import org.jmca.runtime.hook.PoolStatus;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Runs the batches that rank 0 sends, on threads of its own, while the calling thread takes orders.
 * What has been here too long is given back, so that no task waits behind a slow one while another
 * rank is idle.
 */
final class PoolWorker implements PoolStatus {
  private static final long PATIENCE_MILLIS = 40;
  private static final long LOOK_MILLIS = 20;

  /** Past every index, and with room to count on. */
  private static final int CUT = 1 << 30;

  /** A map's function, which the first thread that needs it decodes. */
  private final class SharedFunction {
    private @Nullable MemorySegment bytes;
    private RankPool.@Nullable Mapping<Object, Object> decoded;

    SharedFunction(MemorySegment bytes) {
      this.bytes = bytes;
    }

    @SuppressWarnings("unchecked")
    synchronized RankPool.Mapping<Object, Object> get() {
      if (bytes != null) {
        decoded = (RankPool.Mapping<Object, Object>) link.decode(bytes);
        bytes = null;
      }
      return Objects.requireNonNull(decoded);
    }
  }

  private final class Batch implements Runnable {
    final int id;
    final @Nullable SharedFunction function;
    final MemorySegment bytes;
    final AtomicInteger next = new AtomicInteger();

    // Written under the worker's monitor.
    long since = System.nanoTime();
    volatile @Nullable Thread runner;
    boolean ended;

    Batch(int id, @Nullable SharedFunction function, MemorySegment bytes) {
      this.id = id;
      this.function = function;
      this.bytes = bytes;
    }

    @Override
    public void run() {
      if (begin(this)) {
        long start = System.nanoTime();
        MemorySegment results = encode(results());
        end(this, results, System.nanoTime() - start);
      }
    }

    @SuppressWarnings("NullAway") // An input is null only if the function takes that.
    private List<@Nullable Object> results() {
      List<@Nullable Object> results = new ArrayList<>();
      Object[] inputs;
      RankPool.Mapping<Object, Object> mapping;
      try {
        inputs = (Object[]) Objects.requireNonNull(link.decode(bytes));
        mapping = function == null ? task -> ((Callable<?>) task).call() : function.get();
      } catch (Throwable failure) {
        return List.of(TaskFailure.of(failure));
      }
      for (int index = 0; index < inputs.length; index = next.getAndIncrement()) {
        try {
          Object result = mapping.apply(Isolated.open(inputs[index], link));
          results.add(inputs.length == 1 ? result : Isolated.of(result));
        } catch (Throwable failure) {
          results.add(TaskFailure.of(failure));
        }
      }
      return results;
    }
  }

  private final PoolLink link;
  private final ExecutorService threads;
  private final Map<Integer, SharedFunction> functions = new HashMap<>();
  private final Map<Integer, Batch> batches = new ConcurrentHashMap<>();
  private final AtomicLong done = new AtomicLong();
  private final AtomicInteger running = new AtomicInteger();
  private volatile boolean stopped;

  PoolWorker(PoolLink link, int threadCount) {
    this.link = link;
    this.threads =
        Executors.newFixedThreadPool(
            threadCount, Thread.ofPlatform().name("pool-task-", 1).daemon().factory());
  }

  /** Until rank 0 says to stop. */
  void serve() {
    Thread timer =
        Thread.ofPlatform().name("jmca-pool-timer").daemon().start(this::giveBackSlowBatches);
    try {
      while (obey(link.receive(true))) {
        LockSupport.unpark(timer);
      }
    } catch (RuntimeException | Error broken) {
      link.send(Kind.STOPPED, 0, 0, 1);
      throw broken;
    } finally {
      stopped = true;
      LockSupport.unpark(timer);
      var _ = threads.shutdownNow();
    }
    link.sendNow(Kind.STOPPED, 0, 0);
  }

  @Override
  public String describe() {
    return "a pool's worker, with %d tasks running and %d done"
        .formatted(running.get(), done.get());
  }

  @Override
  public boolean isAtWork(Set<Thread> waiting) {
    return batches.values().stream().anyMatch(batch -> !waiting.contains(batch.runner));
  }

  private boolean obey(PoolLink.Note note) {
    switch (note.kind()) {
      case DEFINE -> functions.put(note.id(), new SharedFunction(note.bytes()));
      case FORGET -> functions.remove(note.id());
      case BATCH, TRIAL -> {
        if (note.kind() == Kind.TRIAL) {
          link.sendNow(Kind.BEGUN, 0, note.id());
        }

        Batch batch = new Batch(note.id(), functions.get(note.number()), note.bytes());
        batches.put(batch.id, batch);
        threads.execute(batch);
      }
      case CANCEL -> cancel(batches.get(note.id()), note.number() == 1);
      default -> {
        return false;
      }
    }
    return true;
  }

  /** A batch that has begun has claimed its first task. */
  private synchronized boolean begin(Batch batch) {
    if (!batch.ended) {
      batch.runner = Thread.currentThread();
      batch.since = System.nanoTime();
      batch.next.set(1);
      running.incrementAndGet();
    }
    return !batch.ended;
  }

  private synchronized void end(Batch batch, MemorySegment results, long nanos) {
    if (batch.runner != null) {
      running.decrementAndGet();
    }
    batch.runner = null;
    batch.ended = true;
    try {
      link.send(
          Kind.DONE, 0, batch.id, (int) Math.min(PoolLink.HIGHEST_NUMBER, nanos / 1000), results);
    } catch (MpiError _) {
      // The thread that takes orders meets the same, and throws it.
    }
    batches.remove(batch.id);
  }

  private synchronized void cancel(@Nullable Batch batch, boolean interrupts) {
    if (batch != null && !batch.ended) {
      batch.next.set(CUT);
      Thread runner = batch.runner;
      if (runner == null) {
        end(batch, MemorySegment.ofArray(new byte[0]), 0);
      } else if (interrupts) {
        runner.interrupt();
      }
    }
  }

  private void giveBackSlowBatches() {
    try {
      while (!stopped) {
        if (batches.isEmpty()) {
          LockSupport.park(this);
        }
        try {
          Thread.sleep(LOOK_MILLIS);
        } catch (InterruptedException _) {
          // The program has interrupted its whole thread group, which is no reason to stop.
        }
        batches.values().forEach(this::giveBackIfSlow);
      }
    } catch (MpiError _) {
      // The thread that takes orders meets the same failure.
    }
  }

  private synchronized void giveBackIfSlow(Batch batch) {
    if (System.nanoTime() - batch.since < TimeUnit.MILLISECONDS.toNanos(PATIENCE_MILLIS)) {
      return;
    }
    if (batch.runner == null) {
      cancel(batch, false);
    } else if (batch.function != null) {
      int claimed = batch.next.getAndSet(CUT);
      if (claimed < CUT) {
        link.send(Kind.KEPT, 0, batch.id, claimed);
      }
    }
  }

  private MemorySegment encode(List<@Nullable Object> results) {
    done.addAndGet(results.size());
    try {
      return ObjectCodec.encode(results.toArray());
    } catch (Throwable unfit) {
      return ObjectCodec.encode(new Object[] {TaskFailure.of(unfit)});
    }
  }
}
