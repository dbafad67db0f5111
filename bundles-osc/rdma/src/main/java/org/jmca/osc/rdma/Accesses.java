package org.jmca.osc.rdma;

import java.util.ArrayDeque;
import org.jmca.spi.MpiError;
import org.jmca.spi.Progress;
import org.jmca.spi.Request;
import org.jmca.spi.btl.RemoteMemory.Listener;
import org.jspecify.annotations.Nullable;

/**
 * Counts the accesses to one target, which complete in any order, for its flushes. Used under the
 * lock.
 */
final class Accesses {
  private static final int MOST_UNDER_WAY = 1024;

  private final class Access implements Listener {
    boolean isComplete;

    @Override
    public void completed(@Nullable MpiError error) {
      isComplete = true;
      failure = failure == null ? error : failure;
      settle();
    }
  }

  private static final class Flush extends Request {
    final long accesses;

    Flush(long accesses) {
      this.accesses = accesses;
    }
  }

  private final ArrayDeque<Access> underWay = new ArrayDeque<>();
  private final ArrayDeque<Flush> flushes = new ArrayDeque<>();
  private long complete;
  private @Nullable MpiError failure;

  /** The result is told once, when the access has ended. */
  Listener begin() {
    underWay.add(new Access());
    return underWay.getLast();
  }

  /** Null if all is done and well. */
  @Nullable Request flush() {
    if (underWay.isEmpty() && failure == null) {
      return null;
    }
    Flush flush = new Flush(complete + underWay.size());
    flushes.add(flush);
    settle();
    return flush;
  }

  /** Null, or what the next access must wait for. */
  Progress.@Nullable Condition congestion() {
    long due = complete + underWay.size() - MOST_UNDER_WAY / 2;
    return underWay.size() < MOST_UNDER_WAY ? null : () -> complete >= due;
  }

  private void settle() {
    for (; !underWay.isEmpty() && underWay.getFirst().isComplete; complete++) {
      underWay.removeFirst();
    }
    while (!flushes.isEmpty() && flushes.getFirst().accesses <= complete) {
      Flush flush = flushes.removeFirst();
      if (failure != null) {
        flush.spoil(failure);
        failure = null;
      }
      flush.complete();
    }
  }
}
