package org.jmca.osc.rdma;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.btl.RemoteMemory.Listener;
import org.jmca.spi.btl.RemoteMemory.Local;
import org.jspecify.annotations.Nullable;

/**
 * A put or a get, as one operation or more for each run of the target's type. Used under the lock.
 */
final class Copy implements Target.Step, Listener {
  private final Target target;
  private final boolean loads;
  private final Local local;
  private final long address;
  private final Runs runs;
  private final long first;
  private final Listener listener;
  private @Nullable MpiError failure;

  /** One more than the transport has, until all have begun. */
  private int unfinished = 1;

  /** The local stream begins where the runs do. */
  Copy(Target target, boolean loads, Local local, long address, Runs runs, Listener listener) {
    this.target = target;
    this.loads = loads;
    this.local = local;
    this.address = address;
    this.runs = runs;
    this.first = runs.position();
    this.listener = listener;
  }

  static MpiError closedBuffer(Target target, IllegalStateException cause) {
    return new MpiError(
        ErrorClass.BUFFER,
        "its buffer's arena closed before rank " + target.rank + " was served",
        cause);
  }

  @Override
  public boolean begin() {
    try {
      for (; runs.hasMore(); unfinished++) {
        long at = address + runs.offset();
        long position = runs.position() - first;
        long taken =
            loads
                ? target.part().get(at, local, position, runs.bytes(), this)
                : target.part().put(at, local, position, runs.bytes(), this);
        if (taken == 0) {
          return false;
        }
        runs.advance(taken);
      }
      completed(null);
    } catch (IllegalStateException closed) {
      completed(closedBuffer(target, closed));
    }
    return true;
  }

  @Override
  public void completed(@Nullable MpiError error) {
    failure = failure == null ? error : failure;
    if (--unfinished == 0) {
      listener.completed(failure);
    }
  }
}
