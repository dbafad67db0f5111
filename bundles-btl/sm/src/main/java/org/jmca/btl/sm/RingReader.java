package org.jmca.btl.sm;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.Doorbell;
import org.jmca.spi.btl.Route;

/** The receiving end of a {@link Ring}. */
final class RingReader {
  private static final int CREDIT_BATCHES = 8;

  private final MemorySegment ring;
  private final Route route;
  private final Doorbell writer;
  private final int area;

  private int sequence;
  private int position;
  private int publishedSlots;
  private int publishedBytes;

  RingReader(MemorySegment ring, Route route, Doorbell writer) {
    this.ring = ring;
    this.route = route;
    this.writer = writer;
    this.area = Ring.area(ring);
  }

  Route route() {
    return route;
  }

  /** Delivers the next fragment, if it has come, and returns how many that was. */
  int poll() {
    long slot = Ring.slot(sequence);
    long header = (long) Ring.WORD.getAcquire(ring, slot);
    if (!Ring.isHeaderOf(header, sequence)) {
      return 0;
    }
    int length = Ring.length(header);
    long offset = slot + Long.BYTES;
    if (length > Ring.INLINE) {
      int start = Ring.bulkStart(position, length, area);
      offset = Ring.bulkOffset(start, area);
      position = Ring.bulkEnd(start, length);
    }
    sequence++;
    route.deliver(Ring.tag(header), ring, offset, length);
    if (sequence - publishedSlots >= Ring.SLOTS / CREDIT_BATCHES
        || position - publishedBytes >= area / CREDIT_BATCHES) {
      returnCredit();
    }
    return 1;
  }

  private void returnCredit() {
    publishedSlots = sequence;
    publishedBytes = position;
    Ring.WORD.setRelease(
        ring, Ring.CONSUMED, (long) sequence << 32 | Integer.toUnsignedLong(position));
    writer.ring();
  }
}
