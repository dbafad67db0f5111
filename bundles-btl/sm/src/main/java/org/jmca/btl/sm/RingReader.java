package org.jmca.btl.sm;

import org.jmca.spi.Doorbell;
import org.jmca.spi.btl.Inlet;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;

/** The receiving end of a {@link Ring}. */
final class RingReader implements Inlet {
  private static final int CREDIT_BATCHES = 8;
  private static final int MOST_PER_POLL = 64;

  private final ModuleMemory ring;
  private final Route route;
  private final Doorbell writer;
  private final int area;

  private int sequence;
  private int position;
  private int length;
  private int end;
  private int publishedSlots;
  private int publishedBytes;

  RingReader(ModuleMemory ring, Route route, Doorbell writer) {
    this.ring = ring;
    this.route = route;
    this.writer = writer;
    this.area = Ring.area(ring);
  }

  Route route() {
    return route;
  }

  /** Delivers the next fragment and any that are expected after it, and returns how many came. */
  int poll() {
    int delivered = 0;
    for (boolean more = true; more && delivered < MOST_PER_POLL; delivered++) {
      long header = ring.acquire(Ring.slot(sequence));
      if (!Ring.isHeaderOf(header, sequence)) {
        break;
      }
      long offset = locate(header);
      sequence++;
      position = end;
      more = route.deliver(Ring.tag(header), ring, offset, length);
      returnCreditIfDue();
    }
    return delivered;
  }

  @Override
  public long peek(int tag, int looks) {
    long slot = Ring.slot(sequence);
    long header = ring.acquire(slot);
    for (int left = looks; !Ring.isHeaderOf(header, sequence); header = ring.acquire(slot)) {
      if (--left == 0) {
        return EMPTY;
      }
      Thread.onSpinWait();
    }
    return Ring.tag(header) == tag ? locate(header) : OTHER;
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
    sequence++;
    position = end;
    returnCreditIfDue();
  }

  /** Returns where the next fragment starts, and notes its length and the position after it. */
  private long locate(long header) {
    length = Ring.length(header);
    if (length <= Ring.INLINE) {
      end = position;
      return Ring.slot(sequence) + Long.BYTES;
    }
    int start = Ring.bulkStart(position, length, area);
    end = Ring.bulkEnd(start, length);
    return Ring.bulkOffset(start, area);
  }

  private void returnCreditIfDue() {
    if (sequence - publishedSlots >= Ring.SLOTS / CREDIT_BATCHES
        || position - publishedBytes >= area / CREDIT_BATCHES) {
      returnCredit();
    }
  }

  private void returnCredit() {
    publishedSlots = sequence;
    publishedBytes = position;
    ring.release(Ring.CONSUMED, (long) sequence << 32 | Integer.toUnsignedLong(position));
    writer.ringLocked();
  }
}
