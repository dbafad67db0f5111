package org.jmca.btl.thread;

import java.lang.foreign.MemorySegment;
import java.util.Queue;
import org.jmca.spi.Doorbell;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.datatype.ModuleMemory;

/** The sending end of a {@link Lane}. */
final class LaneWriter implements BtlEndpoint {
  private static final int FIRST_CAPACITY = 1024;

  private final Queue<MemorySegment> queue;
  private final Doorbell reader;
  private final int eagerLimit;
  private final int maxSendSize;
  private final int largestCapacity;
  private final ModuleMemory firstRing;
  private final boolean guarded;
  private ModuleMemory ring;
  private int capacity = FIRST_CAPACITY;
  private long position;
  private long lent;
  private long claimed;

  // The reader's word is a line that it owns, so it is read only when this says "full".
  private long consumed;

  LaneWriter(
      Queue<MemorySegment> queue,
      Doorbell reader,
      int eagerLimit,
      int maxSendSize,
      boolean guarded) {
    this.guarded = guarded;
    this.queue = queue;
    this.reader = reader;
    this.eagerLimit = eagerLimit;
    this.maxSendSize = maxSendSize;
    this.largestCapacity = capacityFor(Lane.recordSize(Math.max(eagerLimit, maxSendSize)));
    firstRing = ModuleMemory.owned(Lane.newRing(FIRST_CAPACITY), guarded);
    ring = firstRing;
    queue.add(firstRing.segment());
  }

  @Override
  public long claim(int tag, int length) {
    int size = Lane.recordSize(length);
    if (!(size * Lane.RECORDS_PER_RING <= capacity && makeRoom(size)) && !grow(size)) {
      return FULL;
    }
    claimed = Lane.header(Lane.FRAGMENT, tag, length);
    return Lane.offset(position, capacity) + Long.BYTES;
  }

  @Override
  public ModuleMemory buffer() {
    return ring;
  }

  @Override
  public void commit() {
    publish(claimed, position + Lane.recordSize(Lane.length(claimed)));
    reader.ring();
  }

  @Override
  public boolean lends() {
    return true;
  }

  @Override
  public boolean lend(int tag, MemorySegment fragment) {
    if (claim(tag, 0) == FULL) {
      return false;
    }
    queue.add(fragment);
    lent++;
    claimed = Lane.header(Lane.LOAN, tag, 0);
    commit();
    return true;
  }

  @Override
  public boolean hasLoans() {
    return firstRing.acquire(Lane.RETURNED) != lent;
  }

  @Override
  public int eagerLimit() {
    return eagerLimit;
  }

  @Override
  public int maxSendSize() {
    return maxSendSize;
  }

  /** Leaves the position where a record fits whole, with the first line of the next one. */
  private boolean makeRoom(int size) {
    long lap = Lane.nextLap(position, capacity);
    long start = position + size <= lap ? position : lap;
    long needed = start + size + Lane.LINE - capacity;
    if (consumed < needed) {
      consumed = ring.acquire(Lane.CONSUMED);
      if (consumed < needed) {
        return false;
      }
    }
    if (start != position) {
      publish(Lane.header(Lane.WRAP, 0, 0), start);
    }
    return true;
  }

  private boolean grow(int size) {
    if (capacity >= largestCapacity) {
      return false;
    }
    MemorySegment larger = Lane.newRing(Math.max(2 * capacity, capacityFor(size)));
    queue.add(larger);
    ring.release(Lane.offset(position, capacity), Lane.header(Lane.MOVE, 0, 0));
    ring = ModuleMemory.owned(larger, guarded);
    capacity = Lane.capacity(ring);
    position = 0;
    consumed = 0;
    return true;
  }

  private void publish(long header, long next) {
    ring.putLong(Lane.offset(next, capacity), 0L);
    ring.release(Lane.offset(position, capacity), header);
    position = next;
  }

  private static int capacityFor(int recordSize) {
    return Integer.highestOneBit(2 * Lane.RECORDS_PER_RING * recordSize - 1);
  }
}
