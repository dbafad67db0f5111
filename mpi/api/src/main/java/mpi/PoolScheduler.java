package mpi;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import mpi.PoolBatch.SharedFunction;
import mpi.PoolLink.Kind;
import mpi.WorkerLoads.Worker;
import org.jmca.runtime.hook.PoolStatus;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/** Deals rank 0's batches to the workers, hears their answers, and retries those of dead ones. */
final class PoolScheduler implements PoolStatus {
  /** A task that so many workers have died with is taken to kill them. */
  private static final int DEATHS_OF_KILLER = 3;

  /** Tasks of maps that are in no batch yet, as far as their number is known. */
  final AtomicLong unbatched = new AtomicLong();

  /** The threads of the program that wait for results. */
  final AtomicInteger awaiting = new AtomicInteger();

  private final PoolLink link;
  private final WorkerLoads workers;
  private final BatchQueue queue = new BatchQueue();
  private final AtomicLong doneTasks = new AtomicLong();
  private volatile @Nullable Thread listener;

  private @Nullable Throwable failure;

  /** {@code threads} are by rank, and 0 for one that is no worker. */
  PoolScheduler(PoolLink link, int[] threads) {
    this.link = link;
    workers = new WorkerLoads(threads);
  }

  int threads() {
    return workers.threads();
  }

  synchronized void add(PoolBatch batch) {
    if (failure != null) {
      batch.owner.dropped(batch, failure);
    } else if (workers.living.isEmpty()) {
      batch.owner.dropped(batch, noWorkers());
    } else {
      queue.add(batch, false);
      deal();
    }
  }

  /** Returns whether no worker had it. */
  synchronized boolean cancel(PoolBatch batch, boolean interrupts) {
    Worker worker = batch.worker;
    batch.cancelled = true;
    if (batch.queued) {
      queue.withdraw(batch);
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
      while (workers.living.stream().anyMatch(worker -> !worker.stopped)) {
        listenOnce();
      }
    } catch (RuntimeException | Error broken) {
      fail(broken);
    }
  }

  /** Once no batch is left. */
  synchronized void stop() {
    workers.living.stream()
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
            queue.queuedTasks() + unbatched.get(),
            queue.dealtTasks(),
            workers.living.size(),
            doneTasks.get());
  }

  @Override
  public boolean listensOn(Thread thread) {
    return thread == listener && queue.dealtTasks() > 0;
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
    for (Worker worker : workers.living) {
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
    workers.lose(ranks);
    for (PoolBatch batch : queue.dealt()) {
      Worker worker = batch.worker;
      if (worker != null && !workers.living.contains(worker)) {
        queue.takeBack(batch);
        retry(batch, worker);
      }
    }
    if (workers.living.isEmpty()) {
      dropAll(noWorkers());
    }
    deal();
  }

  private void retry(PoolBatch batch, Worker dead) {
    // The worker may have been dead already, with the news still on its way.
    if (batch.deaths == 0 || batch.hasBegunTrial) {
      batch.suspect();
    }
    // The last worker is not risked on a task that has had its second chance.
    int mostDeaths = workers.living.size() > 1 ? DEATHS_OF_KILLER : 2;
    if (batch.cancelled) {
      batch.owner.dropped(batch, null);
    } else if (!batch.isSingle) {
      batch.owner.orphaned(batch);
    } else if (batch.deaths < mostDeaths) {
      queue.add(batch, workers.living.size() > 1);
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
    PoolBatch batch = queue.dealt(note.id());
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
        queue.shorten(batch, note.number());
        batch.owner.kept(batch, batch.tasks);
      }
      return;
    }
    queue.takeBack(batch);
    worker.batches--;
    worker.hasSuspect = false;
    worker.slow = note.bytes().byteSize() == 0;

    if (batch.cancelled) {
      batch.owner.dropped(batch, null);
    } else if (worker.slow) {
      queue.add(batch, true);
    } else {
      doneTasks.addAndGet(batch.tasks);
      batch.owner.done(batch, link.shownRank(worker.rank), note.bytes(), note.number() * 1000L);
    }
    deal();
  }

  private void deal() {
    for (PoolBatch batch = queue.peek(); batch != null && failure == null; batch = queue.peek()) {
      Worker worker = workers.takerOf(batch);
      if (worker == null) {
        return;
      }
      queue.dealFirst(worker);
      give(batch, worker);
    }
  }

  private void give(PoolBatch batch, Worker worker) {
    worker.batches++;
    worker.hasSuspect = batch.deaths > 0;
    SharedFunction function = batch.function;
    if (function != null && worker.functions.add(function)) {
      function.id = function.id == 0 ? queue.newId() : function.id;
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
    for (PoolBatch batch : queue.drain()) {
      batch.owner.dropped(batch, cause);
    }
  }
}
