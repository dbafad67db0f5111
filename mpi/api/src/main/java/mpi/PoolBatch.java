package mpi;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tasks that go to one worker together. Its mutable fields are under the scheduler's monitor. */
class PoolBatch {
  /** What a batch's owner hears, under the scheduler's monitor. It must not block. */
  interface Owner {
    /** The worker runs only the first so many tasks. */
    void kept(PoolBatch batch, int tasks);

    /** The serialised results, which may be of the first tasks only. */
    void done(PoolBatch batch, int rank, MemorySegment results, long nanos);

    /**
     * No worker has it any more, and no results will come. {@code failure} is null if it was
     * cancelled.
     */
    void dropped(PoolBatch batch, @Nullable Throwable failure);

    /** As {@link #dropped}, for a single task that is taken to kill its workers. */
    default void killed(PoolBatch batch, MPIException failure) {
      dropped(batch, failure);
    }

    /**
     * Its worker has died, and it has several tasks. Each is to come back as a {@link
     * PoolBatch#suspect}.
     */
    void orphaned(PoolBatch batch);

    /** Whether its next batch is likely to be over in moments. */
    boolean isQuick();
  }

  /** A map's function, and the workers that have it. */
  static final class SharedFunction {
    final MemorySegment bytes;
    final List<WorkerLoads.Worker> holders = new ArrayList<>();
    int id;

    SharedFunction(MemorySegment bytes) {
      this.bytes = bytes;
    }
  }

  final Owner owner;
  final @Nullable SharedFunction function;
  final MemorySegment inputs;
  final boolean isSingle;
  int tasks;
  int id;
  WorkerLoads.@Nullable Worker worker;
  int deaths;
  boolean hasBegunTrial;
  boolean queued;
  boolean cancelled;

  PoolBatch(Owner owner, @Nullable SharedFunction function, MemorySegment inputs, int tasks) {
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
