package mpi;

/** How many inputs go into the next batch of a map, by the time and the bytes of those before. */
final class BatchSizer {
  /** Long enough to hide a message, and short enough to end close together. */
  static final long BATCH_NANOS = 10_000_000;

  private static final int LARGEST_BATCH = 8192;
  private static final long LARGEST_BATCH_BYTES = 1 << 20;
  private static final int GROWTH = 4;

  private final int threads;
  private int size = 1;
  private long bytesPerInput = 1;

  BatchSizer(int threads) {
    this.threads = threads;
  }

  /** Batches shrink towards the end, so that all threads have some of it. */
  int next(long inputsLeft) {
    return Math.clamp(
        Math.min(inputsLeft / (2L * threads), LARGEST_BATCH_BYTES / bytesPerInput), 1, size);
  }

  void sent(int inputs, long bytes) {
    bytesPerInput = Math.ceilDiv(bytes, inputs);
  }

  /** A worker has found its batch too slow, and has kept only so many tasks. */
  void cutTo(int tasks) {
    size = Math.min(size, Math.max(1, tasks / GROWTH));
  }

  void done(int results, long bytes, long nanos) {
    long byTime = BATCH_NANOS * results / Math.max(1, nanos);
    long byBytes = LARGEST_BATCH_BYTES * results / bytes;
    int most = Math.min(LARGEST_BATCH, Math.max(size, GROWTH * results));
    size = Math.clamp(Math.min(byTime, byBytes), 1, most);
  }
}
