package org.jmca.btl.self;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.Progress;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;

/**
 * A queue of fragments from a rank to itself, each a tag, a length and the bytes. It starts again
 * from its beginning whenever it is empty, which keeps it in the cache.
 */
final class Loopback implements BtlEndpoint, Progress.Source {
  private static final int HEADER = 2 * Integer.BYTES;

  private final ModuleMemory queue;
  private final long capacity;
  private final Progress progress;
  private final Route route;
  private final int eagerLimit;
  private final int maxSendSize;
  private long head;
  private long tail;

  Loopback(Progress progress, Route route, int eagerLimit, int maxSendSize, boolean guarded) {
    this.progress = progress;
    this.route = route;
    this.eagerLimit = Math.max(eagerLimit, MIN_FRAGMENT);
    this.maxSendSize = Math.max(maxSendSize, MIN_FRAGMENT);
    this.capacity = 2 * room(Math.max(this.eagerLimit, this.maxSendSize));
    this.queue =
        ModuleMemory.owned(MemorySegment.ofArray(new long[(int) (capacity / Long.BYTES)]), guarded);
  }

  @Override
  public long claim(int tag, int length) {
    if (tail + room(length) > capacity) {
      return FULL;
    }
    queue.putInt(tail, tag);
    queue.putInt(tail + Integer.BYTES, length);
    return tail + HEADER;
  }

  @Override
  public ModuleMemory buffer() {
    return queue;
  }

  @Override
  public void commit() {
    if (tail == 0) {
      progress.activate(this);
      progress.wake();
    }
    tail += room(queue.getInt(tail + Integer.BYTES));
  }

  @Override
  public int poll() {
    int length = queue.getInt(head + Integer.BYTES);
    route.deliver(queue.getInt(head), queue, head + HEADER, length);
    head += room(length);
    if (head == tail) {
      head = 0;
      tail = 0;
      progress.deactivate(this);
    }
    return 1;
  }

  @Override
  public int eagerLimit() {
    return eagerLimit;
  }

  @Override
  public int maxSendSize() {
    return maxSendSize;
  }

  private static long room(int length) {
    return HEADER + ((length + 7L) & -8);
  }
}
