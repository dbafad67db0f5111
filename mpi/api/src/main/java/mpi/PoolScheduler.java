package mpi;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import mpi.PoolLink.Kind;
import org.jmca.runtime.hook.PoolStatus;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0's queue of batches, and the workers' threads that it deals them to. Behind short batches a
 * worker gets one more for each thread, so that it never waits for the next.
 */
final class PoolScheduler implements PoolStatus {
  /** A task that so many workers have died with is taken to kill them. */
  private static final int DEATHS_OF_KILLER = 3;

  /** What a batch's owner hears, under the scheduler's monitor. It must not block. */
  interface Owner {
    /** The worker runs only the first so many tasks. */
    void kept(Batch batch, int tasks);

    /** The serialised results, which may be of the first tasks only. */
    void done(Batch batch, int rank, MemorySegment results, long nanos);

    /**
     * No worker has it any more, and no results will come. {@code failure} is null if it was
     * cancelled.
     */
    void dropped(Batch batch, @Nullable Throwable failure);

    /** As {@link #dropped}, for a single task that is taken to kill its workers. */
    default void killed(Batch batch, MPIException failure) {
      dropped(batch, failure);
    }

    /**
     * Its worker has died, and it has several tasks. Each is to come back as a {@link
     * Batch#suspect}.
     */
    void orphaned(Batch batch);

    /** Whether its next batch is likely to be over in moments. */
    boolean isQuick();
  }

  /** A map's function, and the workers that have it. */
  static final class SharedFunction {
    private final MemorySegment bytes;
    private final List<Worker> holders = new ArrayList<>();
    private int id;

    SharedFunction(MemorySegment bytes) {
      this.bytes = bytes;
    }
  }

  static class Batch {
    private final Owner owner;
    private final @Nullable SharedFunction function;
    private final MemorySegment inputs;
    private final boolean isSingle;
    private int tasks;
    private int id;
    private @Nullable Worker worker;
    private int deaths;
    private boolean hasBegunTrial;
    private boolean queued;
    private boolean cancelled;

    Batch(Owner owner, @Nullable SharedFunction function, MemorySegment inputs, int tasks) {
      this.owner = owner;
      this.function = function;
      this.inputs = inputs;
      this.tasks = tasks;
      this.isSingle = tasks == 1;
    }

    /** A worker has died with this task. It runs alone from now on, so that no other is blamed. */
    final void suspect() {
      deaths++;
    }
  }

  private static final class Worker {
    final int rank;
    final int threads;
    final Set<SharedFunction> functions = new HashSet<>();
    int batches;

    /** It has given work back, and has finished none since. */
    boolean slow;

    boolean hasSuspect;
    boolean gone;
    boolean stopped;

    Worker(int rank, int threads) {
      this.rank = rank;
      this.threads = threads;
    }
  }

  /** Tasks of maps that are in no batch yet, as far as their number is known. */
  final AtomicLong unbatched = new AtomicLong();

  /** The threads of the program that wait for results. */
  final AtomicInteger awaiting = new AtomicInteger();

  private final PoolLink link;
  private final List<Worker> workers = new CopyOnWriteArrayList<>();
  private final Deque<Batch> queue = new ArrayDeque<>();
  private final Map<Integer, Batch> atWorkers = new HashMap<>();
  private final AtomicLong queuedTasks = new AtomicLong();
  private final AtomicLong dealtTasks = new AtomicLong();
  private final AtomicLong doneTasks = new AtomicLong();
  private volatile @Nullable Thread listener;
  private int lastId;
  private @Nullable Throwable failure;

  /** {@code threads} are by rank, and 0 for one that is no worker. */
  PoolScheduler(PoolLink link, int[] threads) {
    this.link = link;
    for (int rank = 0; rank < threads.length; rank++) {
      if (threads[rank] > 0) {
        workers.add(new Worker(rank, threads[rank]));
      }
    }
  }

  int threads() {
    return workers.stream().mapToInt(worker -> worker.threads).sum();
  }

  synchronized void add(Batch batch) {
    if (failure != null) {
      batch.owner.dropped(batch, failure);
    } else if (workers.isEmpty()) {
      batch.owner.dropped(batch, noWorkers());
    } else {
      enqueue(batch, false);
      deal();
    }
  }

  /** Returns whether no worker had it. */
  synchronized boolean cancel(Batch batch, boolean interrupts) {
    Worker worker = batch.worker;
    batch.cancelled = true;
    if (batch.queued) {
      batch.queued = false; // It stays in the queue, where a search would take long.
      queuedTasks.addAndGet(-batch.tasks);
      batch.owner.dropped(batch, null);
      return true;
    } else if (worker != null) {
      send(Kind.CANCEL, worker, batch.id, interrupts ? 1 : 0, null);
    }
    return false;
  }

  synchronized void forget(SharedFunction function) {
    for (Worker holder : function.holders) {
      holder.functions.remove(function);
      send(Kind.FORGET, holder, function.id, 0, null);
    }
    function.holders.clear();
  }

  /** Takes the workers' messages until all have stopped, or MPI has failed. */
  void listen() {
    listener = Thread.currentThread();
    try {
      while (workers.stream().anyMatch(worker -> !worker.stopped)) {
        listenOnce();
      }
    } catch (RuntimeException | Error broken) {
      fail(broken);
    }
  }

  /** Once no batch is left. */
  synchronized void stop() {
    workers.stream()
        .filter(worker -> !worker.gone)
        .forEach(worker -> send(Kind.STOP, worker, 0, 0, null));
  }

  synchronized @Nullable Throwable failure() {
    return failure;
  }

  @Override
  public String describe() {
    return "a pool with %d tasks queued, %d at its %d workers, and %d done"
        .formatted(
            queuedTasks.get() + unbatched.get(), dealtTasks.get(), workers.size(), doneTasks.get());
  }

  @Override
  public boolean listensOn(Thread thread) {
    return thread == listener && dealtTasks.get() > 0;
  }

  @Override
  public boolean isAwaited() {
    return awaiting.get() > 0;
  }

  private void listenOnce() {
    try {
      PoolLink.Note note = link.receive(false);
      if (note.kind() == Kind.STOPPED) {
        stopped(note);
      } else {
        hear(note);
      }
    } catch (MpiError error) {
      if (error.errorClass() != ErrorClass.PROC_FAILED) {
        throw error;
      }
      lose(link.acknowledgeDeaths());
    }
  }

  private synchronized void stopped(PoolLink.Note note) {
    for (Worker worker : workers) {
      if (worker.rank == note.rank()) {
        worker.stopped = true;
        worker.gone = note.number() == 1;
      }
    }
    if (note.number() == 1) {
      int rank = link.shownRank(note.rank());
      fail(new MpiError(ErrorClass.OTHER, "rank " + rank + " has left the pool after an error"));
    }
  }

  /** Takes back the batches of workers that have died. */
  private synchronized void lose(int[] ranks) {
    workers.removeIf(worker -> Arrays.stream(ranks).anyMatch(rank -> rank == worker.rank));
    for (Batch batch : List.copyOf(atWorkers.values())) {
      Worker worker = batch.worker;
      if (worker != null && !workers.contains(worker)) {
        atWorkers.remove(batch.id);
        batch.worker = null;
        dealtTasks.addAndGet(-batch.tasks);
        retry(batch, worker);
      }
    }
    if (workers.isEmpty()) {
      dropAll(noWorkers());
    }
    deal();
  }

  private void retry(Batch batch, Worker dead) {
    // The worker may have been dead already, with the news still on its way.
    if (batch.deaths == 0 || batch.hasBegunTrial) {
      batch.suspect();
    }
    // The last worker is not risked on a task that has had its second chance.
    int mostDeaths = workers.size() > 1 ? DEATHS_OF_KILLER : 2;
    if (batch.cancelled) {
      batch.owner.dropped(batch, null);
    } else if (!batch.isSingle) {
      batch.owner.orphaned(batch);
    } else if (batch.deaths < mostDeaths) {
      enqueue(batch, workers.size() > 1);
    } else {
      String detail =
          "%d workers have died while they had this task, the last on rank %d"
              .formatted(batch.deaths, link.shownRank(dead.rank));
      batch.owner.killed(batch, new MPIException(new MpiError(ErrorClass.PROC_FAILED, detail)));
    }
  }

  private static MPIException noWorkers() {
    return new MPIException(
        new MpiError(ErrorClass.PROC_FAILED, "all workers of the pool have died"));
  }

  private synchronized void hear(PoolLink.Note note) {
    Batch batch = atWorkers.get(note.id());
    Worker worker = batch == null ? null : batch.worker;
    if (batch == null || worker == null) {
      return;
    }
    if (note.kind() == Kind.BEGUN) {
      batch.hasBegunTrial = true;
      return;
    }
    if (note.kind() == Kind.KEPT) {
      worker.slow = true;
      if (note.number() < batch.tasks) {
        dealtTasks.addAndGet(note.number() - batch.tasks);
        batch.tasks = note.number();
        batch.owner.kept(batch, batch.tasks);
      }
      return;
    }
    atWorkers.remove(batch.id);
    batch.worker = null;
    worker.batches--;
    worker.hasSuspect = false;
    worker.slow = note.bytes().byteSize() == 0;
    dealtTasks.addAndGet(-batch.tasks);
    if (batch.cancelled) {
      batch.owner.dropped(batch, null);
    } else if (worker.slow) {
      enqueue(batch, true);
    } else {
      doneTasks.addAndGet(batch.tasks);
      batch.owner.done(batch, link.shownRank(worker.rank), note.bytes(), note.number() * 1000L);
    }
    deal();
  }

  private void enqueue(Batch batch, boolean first) {
    batch.queued = true;
    queuedTasks.addAndGet(batch.tasks);
    if (first) {
      queue.addFirst(batch);
    } else {
      queue.addLast(batch);
    }
  }

  private void deal() {
    for (Batch batch = queue.peek(); batch != null && failure == null; batch = queue.peek()) {
      Worker worker = batch.queued ? workerFor(batch) : null;
      if (batch.queued && worker == null) {
        return;
      }
      queue.remove();
      if (worker != null) {
        give(batch, worker);
      }
    }
  }

  private @Nullable Worker workerFor(Batch batch) {
    Worker best = workers.getFirst();
    for (Worker worker : workers) {
      best = load(worker) < load(best) ? worker : best;
    }
    if (batch.deaths > 0) {
      return best.batches == 0 ? best : null;
    }
    return load(best) < (batch.owner.isQuick() ? 2 : 1) ? best : null;
  }

  /** Batches for each thread. One that is slow counts as full once all its threads are busy. */
  private static double load(Worker worker) {
    return worker.hasSuspect || (worker.slow && worker.batches >= worker.threads)
        ? 2
        : (double) worker.batches / worker.threads;
  }

  private void give(Batch batch, Worker worker) {
    batch.queued = false;
    batch.worker = worker;
    batch.id = newId();
    worker.batches++;
    worker.hasSuspect = batch.deaths > 0;
    atWorkers.put(batch.id, batch);
    queuedTasks.addAndGet(-batch.tasks);
    dealtTasks.addAndGet(batch.tasks);
    SharedFunction function = batch.function;
    if (function != null && worker.functions.add(function)) {
      function.id = function.id == 0 ? newId() : function.id;
      function.holders.add(worker);
      send(Kind.DEFINE, worker, function.id, 0, function.bytes);
    }
    batch.hasBegunTrial = false;
    send(
        worker.hasSuspect ? Kind.TRIAL : Kind.BATCH,
        worker,
        batch.id,
        function == null ? 0 : function.id,
        batch.inputs);
  }

  private int newId() {
    do {
      lastId = lastId % PoolLink.HIGHEST_ID + 1;
    } while (atWorkers.containsKey(lastId));
    return lastId;
  }

  private void send(Kind kind, Worker worker, int id, int number, @Nullable MemorySegment bytes) {
    try {
      if (bytes == null) {
        link.send(kind, worker.rank, id, number);
      } else {
        link.send(kind, worker.rank, id, number, bytes);
      }
    } catch (MpiError broken) {
      fail(broken);
    }
  }

  private synchronized void fail(Throwable cause) {
    failure = failure != null ? failure : TaskFailure.told(cause);
    dropAll(failure);
  }

  private void dropAll(Throwable cause) {
    List<Batch> lost = new ArrayList<>(atWorkers.values());
    queue.stream().filter(batch -> batch.queued).forEach(lost::add);
    atWorkers.clear();
    queue.clear();
    for (Batch batch : lost) {
      batch.queued = false;
      batch.worker = null;
      batch.owner.dropped(batch, cause);
    }
  }
}
