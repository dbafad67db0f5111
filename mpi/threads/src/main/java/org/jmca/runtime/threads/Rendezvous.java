package org.jmca.runtime.threads;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.support.thread.HeapHeadroom;
import org.jspecify.annotations.Nullable;

/** What the ranks of a job share: published values, the fence, and the first failure. */
final class Rendezvous {
  private record Key(int rank, String name) {}

  private final Map<Key, byte[]> values = new ConcurrentHashMap<>();
  private final CompletableFuture<Void> firstJoin = new CompletableFuture<>();
  private final CompletableFuture<Failure> failure = new CompletableFuture<>();
  private final ConcurrentMap<String, Object> shared = new ConcurrentHashMap<>();
  private final Semaphore opening = new Semaphore(1);
  private final Phaser fence;
  // Made now, as there will be no room for it.
  private final Failure outOfMemory =
      new Failure(Failure.NO_RANK, 1, "the ranks ran out of memory", null);

  Rendezvous(int size) {
    fence = new Phaser(size);
  }

  ConcurrentMap<String, Object> shared() {
    return shared;
  }

  void put(int rank, String key, byte[] value) {
    values.put(new Key(rank, key), value);
  }

  byte @Nullable [] get(int rank, String key) {
    return values.get(new Key(rank, key));
  }

  /**
   * Ranks take turns to open their components, up to their first fence. Hundreds at once would
   * spend far longer fighting for the locks of class loading.
   */
  Semaphore opening() {
    return opening;
  }

  void fence() {
    int phase = fence.arrive();
    // A fence that all have reached is passed, even if the job fails before this rank wakes.
    if (phase < 0 || (fence.awaitAdvance(phase) & Integer.MAX_VALUE) == phase) {
      throw new MpiError(ErrorClass.PROC_ABORTED, "the job has ended: " + headline());
    }
  }

  /** Completes when some rank begins Init: only then is it an MPI job, which needs them all. */
  CompletableFuture<Void> firstJoin() {
    return firstJoin;
  }

  CompletableFuture<Failure> failure() {
    return failure;
  }

  void fail(Failure first) {
    try {
      failure.complete(first);
    } finally {
      fence.forceTermination();
    }
  }

  void failForLackOfMemory() {
    fail(outOfMemory);
  }

  /** Whether the heap was full when the job failed. */
  boolean ranOutOfMemory() {
    Failure first = failure.getNow(null);
    return first != null
        && ((first.cause() != null && HeapHeadroom.ranOut(first.cause()))
            || first.reason().equals(outOfMemory.reason()));
  }

  /** The first line of the failure, which must have happened. */
  String headline() {
    return failure.join().reason().lines().findFirst().orElse("");
  }
}
