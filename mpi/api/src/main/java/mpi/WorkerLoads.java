package mpi;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0's view of the living workers, and which of them is to get a batch. Behind short batches a
 * worker gets one more for each thread, so that it never waits for the next.
 */
final class WorkerLoads {
  static final class Worker {
    final int rank;
    final int threads;
    final Set<PoolBatch.SharedFunction> functions = new HashSet<>();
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

    /** Batches for each thread. One that is slow counts as full once all its threads are busy. */
    private double load() {
      return hasSuspect || (slow && batches >= threads) ? 2 : (double) batches / threads;
    }
  }

  final List<Worker> living = new CopyOnWriteArrayList<>();

  /** {@code threads} are by rank, and 0 for one that is no worker. */
  WorkerLoads(int[] threads) {
    for (int rank = 0; rank < threads.length; rank++) {
      if (threads[rank] > 0) {
        living.add(new Worker(rank, threads[rank]));
      }
    }
  }

  int threads() {
    return living.stream().mapToInt(worker -> worker.threads).sum();
  }

  void lose(int[] ranks) {
    living.removeIf(worker -> Arrays.stream(ranks).anyMatch(rank -> rank == worker.rank));
  }

  /** Null while all are too busy for it. */
  @Nullable Worker takerOf(PoolBatch batch) {
    Worker best = living.getFirst();
    for (Worker worker : living) {
      best = worker.load() < best.load() ? worker : best;
    }
    if (batch.deaths > 0) {
      return best.batches == 0 ? best : null;
    }
    return best.load() < (batch.owner.isQuick() ? 2 : 1) ? best : null;
  }
}
