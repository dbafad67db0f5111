package org.jmca.btl.thread;

import java.lang.foreign.MemorySegment;
import java.util.Queue;
import org.jmca.spi.Doorbell;
import org.jmca.spi.btl.Inlet;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;

/** The receiving end of a {@link Lane}. */
final class LaneReader implements Inlet {
  private final Queue<MemorySegment> queue;
  private final Route route;
  private final Doorbell writer;
  private final ModuleMemory firstRing;
  private ModuleMemory ring;
  private final boolean guarded;
  private int capacity;
  private int length;
  private long position;
  private long published;
  private long returned;

  LaneReader(Queue<MemorySegment> queue, Route route, Doorbell writer, boolean guarded) {
    this.guarded = guarded;
    this.queue = queue;
    this.route = route;
    this.writer = writer;
    firstRing = ModuleMemory.owned(queue.remove(), guarded);
    ring = firstRing;
    capacity = Lane.capacity(ring);
  }

  Route route() {
    return route;
  }

  /** Delivers the next fragment, if it has come, and returns how many that was. */
  int poll() {
    long at = Lane.offset(position, capacity);
    long header = ring.acquire(at);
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
        ring = ModuleMemory.owned(queue.remove(), guarded);
        capacity = Lane.capacity(ring);
        position = 0;
        published = 0;
        return poll();
      }
    }
    returnCreditIfDue();
    return 1;
  }

  @Override
  public long peek(int tag, int looks) {
    long at = Lane.offset(position, capacity);
    long header = ring.acquire(at);
    for (int left = looks; header == 0; header = ring.acquire(at)) {
      if (--left == 0) {
        return EMPTY;
      }
      Thread.onSpinWait();
    }
    length = Lane.length(header);
    return header == Lane.header(Lane.FRAGMENT, tag, length) ? at + Long.BYTES : OTHER;
  }

  @Override
  public ModuleMemory memory() {
    return ring;
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public void skip() {
    position += Lane.recordSize(length);
    returnCreditIfDue();
  }

  private void returnCreditIfDue() {
    if (position - published >= capacity / Lane.RECORDS_PER_RING) {
      returnCredit();
    }
  }

  private void deliverLoan(int tag) {
    MemorySegment loan = queue.remove();
    position += Lane.recordSize(0);
    route.deliver(tag, ModuleMemory.lent(loan, guarded), 0, (int) loan.byteSize());
    firstRing.release(Lane.RETURNED, ++returned);
    writer.ring();
  }

  private void returnCredit() {
    published = position;
    ring.release(Lane.CONSUMED, position);
    writer.ring();
  }
}
