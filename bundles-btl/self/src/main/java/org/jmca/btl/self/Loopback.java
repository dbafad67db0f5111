package org.jmca.btl.self;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jmca.spi.Progress;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.Route;

/**
 * A queue of fragments from a rank to itself, each a tag, a length and the bytes. It starts again
 * from its beginning whenever it is empty, which keeps it in the cache.
 */
final class Loopback implements BtlEndpoint, Progress.Source {
  private static final int HEADER = 2 * Integer.BYTES;

  private final MemorySegment queue;
  private final Progress progress;
  private final Route route;
  private final int eagerLimit;
  private final int maxSendSize;
  private long head;
  private long tail;

  Loopback(Arena arena, Progress progress, Route route, int eagerLimit, int maxSendSize) {
    this.progress = progress;
    this.route = route;
    this.eagerLimit = Math.max(eagerLimit, MIN_FRAGMENT);
    this.maxSendSize = Math.max(maxSendSize, MIN_FRAGMENT);
    this.queue = arena.allocate(2 * room(Math.max(this.eagerLimit, this.maxSendSize)), Long.BYTES);
  }

  @Override
  public long claim(int tag, int length) {
    if (tail + room(length) > queue.byteSize()) {
      return FULL;
    }
    queue.set(JAVA_INT, tail, tag);
    queue.set(JAVA_INT, tail + Integer.BYTES, length);
    return tail + HEADER;
  }

  @Override
  public MemorySegment buffer() {
    return queue;
  }

  @Override
  public void commit() {
    if (tail == 0) {
      progress.activate(this);
      progress.wake();
    }
    tail += room(queue.get(JAVA_INT, tail + Integer.BYTES));
  }

  @Override
  public int poll() {
    int length = queue.get(JAVA_INT, head + Integer.BYTES);
    route.deliver(queue.get(JAVA_INT, head), queue, head + HEADER, length);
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
