package org.jmca.btl.thread;

import java.lang.foreign.MemorySegment;
import java.util.Queue;
import org.jmca.spi.Doorbell;
import org.jmca.spi.btl.Route;

/** The receiving end of a {@link Lane}. */
final class LaneReader {
  private final Queue<MemorySegment> queue;
  private final Route route;
  private final Doorbell writer;
  private final MemorySegment firstRing;
  private MemorySegment ring;
  private int capacity;
  private long position;
  private long published;
  private long returned;

  LaneReader(Queue<MemorySegment> queue, Route route, Doorbell writer) {
    this.queue = queue;
    this.route = route;
    this.writer = writer;
    firstRing = queue.remove();
    ring = firstRing;
    capacity = Lane.capacity(ring);
  }

  Route route() {
    return route;
  }

  /** Delivers the next fragment, if it has come, and returns how many that was. */
  int poll() {
    long at = Lane.offset(position, capacity);
    long header = (long) Lane.WORD.getAcquire(ring, at);
    if (header == 0) {
      return 0;
    }
    switch (Lane.kind(header)) {
      case Lane.FRAGMENT -> {
        position += Lane.recordSize(Lane.length(header));
        route.deliver(Lane.tag(header), ring, at + Long.BYTES, Lane.length(header));
      }
      case Lane.LOAN -> deliverLoan(Lane.tag(header));
      case Lane.WRAP -> {
        position = Lane.nextLap(position, capacity);
        returnCredit();
        return poll();
      }
      default -> {
        ring = queue.remove();
        capacity = Lane.capacity(ring);
        position = 0;
        published = 0;
        return poll();
      }
    }
    if (position - published >= capacity / Lane.RECORDS_PER_RING) {
      returnCredit();
    }
    return 1;
  }

  private void deliverLoan(int tag) {
    MemorySegment loan = queue.remove();
    position += Lane.recordSize(0);
    route.deliver(tag, loan, 0, (int) loan.byteSize());
    Lane.WORD.setRelease(firstRing, Lane.RETURNED, ++returned);
    writer.ring();
  }

  private void returnCredit() {
    published = position;
    Lane.WORD.setRelease(ring, Lane.CONSUMED, position);
    writer.ring();
  }
}
