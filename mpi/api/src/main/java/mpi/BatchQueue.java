package mpi;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Where each batch of a pool is, and how many tasks are at each stage. The scheduler's monitor
 * guards it, but any thread may read the counts.
 */
final class BatchQueue {
  private final Deque<PoolBatch> waiting = new ArrayDeque<>();
  private final Map<Integer, PoolBatch> atWorkers = new HashMap<>();
  private final AtomicLong queuedTasks = new AtomicLong();
  private final AtomicLong dealtTasks = new AtomicLong();
  private int lastId;

  long queuedTasks() {
    return queuedTasks.get();
  }

  long dealtTasks() {
    return dealtTasks.get();
  }

  void add(PoolBatch batch, boolean first) {
    batch.queued = true;
    queuedTasks.addAndGet(batch.tasks);
    if (first) {
      waiting.addFirst(batch);
    } else {
      waiting.addLast(batch);
    }
  }

  /** It stays in the queue until it reaches the head, since a search would take long. */
  void withdraw(PoolBatch batch) {
    batch.queued = false;
    queuedTasks.addAndGet(-batch.tasks);
  }

  @Nullable PoolBatch peek() {
    while (!waiting.isEmpty() && !waiting.getFirst().queued) {
      waiting.removeFirst();
    }
    return waiting.peekFirst();
  }

  /** Moves the batch that {@link #peek} has returned to a worker, under a new id. */
  void dealFirst(WorkerLoads.Worker worker) {
    PoolBatch batch = waiting.removeFirst();
    withdraw(batch);
    batch.worker = worker;
    batch.id = newId();
    atWorkers.put(batch.id, batch);
    dealtTasks.addAndGet(batch.tasks);
  }

  @Nullable PoolBatch dealt(int id) {
    return atWorkers.get(id);
  }

  List<PoolBatch> dealt() {
    return new ArrayList<>(atWorkers.values());
  }

  /** Its worker runs only the first so many tasks. */
  void shorten(PoolBatch batch, int tasks) {
    dealtTasks.addAndGet(tasks - batch.tasks);
    batch.tasks = tasks;
  }

  void takeBack(PoolBatch batch) {
    atWorkers.remove(batch.id);
    batch.worker = null;
    dealtTasks.addAndGet(-batch.tasks);
  }

  /** Removes and returns every batch, whether it waits or is at a worker. */
  List<PoolBatch> drain() {
    List<PoolBatch> all = dealt();
    all.forEach(this::takeBack);
    for (PoolBatch batch = peek(); batch != null; batch = peek()) {
      withdraw(batch);
      all.add(batch);
    }
    return all;
  }

  /** One that no batch at a worker has. */
  int newId() {
    do {
      lastId = lastId % PoolLink.HIGHEST_ID + 1;
    } while (atWorkers.containsKey(lastId));
    return lastId;
  }
}
