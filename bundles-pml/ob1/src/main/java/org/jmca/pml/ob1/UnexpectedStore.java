package org.jmca.pml.ob1;

import org.jmca.base.Context;
import org.jmca.base.Pool;
import org.jspecify.annotations.Nullable;

/** Pools of {@link Unexpected} records, one for each power of two of payload. */
final class UnexpectedStore {
  private static final int SMALLEST = 64;
  // Roughly a record's own objects, so that empty messages use up credit too.
  private static final int OVERHEAD = 192;
  // Credit caps what is in use, but each pool would keep the most that it has ever held.
  private static final int KEPT_PER_POOL = 4 << 20;

  private final Context context;

  @SuppressWarnings("unchecked")
  private final @Nullable Pool<Unexpected>[] pools = (Pool<Unexpected>[]) new Pool<?>[Integer.SIZE];

  UnexpectedStore(Context context) {
    this.context = context;
  }

  /** The memory that an eager message takes if it is unexpected, which is its price in credit. */
  static long cost(int payload) {
    return (payload <= SMALLEST ? SMALLEST : 1L << sizeClass(payload)) + OVERHEAD;
  }

  Unexpected take(int payload) {
    return pool(sizeClass(payload)).take();
  }

  void release(Unexpected message) {
    pool(sizeClass(message.payload.length)).release(message);
  }

  private Pool<Unexpected> pool(int sizeClass) {
    Pool<Unexpected> pool = pools[sizeClass];
    if (pool == null) {
      pool =
          context.pool(
              "unexpected messages",
              () -> new Unexpected(1 << sizeClass, context.guarded()),
              Unexpected::poison);
      pool.keepAtMost((int) (KEPT_PER_POOL / cost(1 << sizeClass)));
      pools[sizeClass] = pool;
    }
    return pool;
  }

  private static int sizeClass(int payload) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(payload, SMALLEST) - 1);
  }
}
