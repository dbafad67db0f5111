package org.jmca.btl.sm;

import org.jmca.spi.Doorbell;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.datatype.ModuleMemory;

/** The sending end of a {@link Ring}. */
final class RingWriter implements BtlEndpoint {
  private static final int LONGEST_PREPARED = 8 * 1024;

  private final ModuleMemory ring;
  private final Doorbell reader;
  private final int area;
  private final int eagerLimit;
  private final int maxSendSize;

  private int sequence;
  private int position;
  // The reader's word is a line that it owns, so it is read only when these say "full".
  private int consumedSlots;
  private int consumedBytes;
  private long claimedHeader;
  private int claimedEnd;

  RingWriter(ModuleMemory ring, Doorbell reader, int eagerLimit, int maxSendSize) {
    this.ring = ring;
    this.reader = reader;
    this.area = Ring.area(ring);
    int longest = Math.min(area / Ring.FRAGMENTS_PER_AREA, Ring.MAX_FRAGMENT);
    this.eagerLimit = Math.clamp(eagerLimit, MIN_FRAGMENT, longest);
    this.maxSendSize = Math.clamp(maxSendSize, MIN_FRAGMENT, longest);
  }

  @Override
  public long claim(int tag, int length) {
    long offset = Ring.slot(sequence) + Long.BYTES;
    int end = position;
    if (length > Ring.INLINE) {
      int start = Ring.bulkStart(position, length, area);
      offset = Ring.bulkOffset(start, area);
      end = Ring.bulkEnd(start, length);
    }
    if (!hasRoom(end) && !hasRoomByNow(end)) {
      return FULL;
    }
    claimedHeader = Ring.header(sequence, tag, length);
    claimedEnd = end;
    return offset;
  }

  @Override
  public ModuleMemory buffer() {
    return ring;
  }

  @Override
  public void commit() {
    ring.release(Ring.slot(sequence), claimedHeader);
    sequence++;
    int bulk = claimedEnd - position;
    position = claimedEnd;
    reader.ringLocked();
    if (bulk != 0 && bulk <= LONGEST_PREPARED) {
      prepareBulk(bulk);
    }
  }

  /**
   * Takes the cache lines that another fragment of this length would use away from the reader's
   * core now, while the program waits for a reply. That takes a third off the latency of 1 KiB.
   */
  private void prepareBulk(int length) {
    int start = Ring.bulkStart(position, length, area);
    if (start + length - consumedBytes <= area) {
      long offset = Ring.bulkOffset(start, area);
      for (int line = 0; line < length; line += Ring.LINE) {
        ring.putLong(offset + line, 0L);
      }
    }
  }

  @Override
  public int eagerLimit() {
    return eagerLimit;
  }

  @Override
  public int maxSendSize() {
    return maxSendSize;
  }

  private boolean hasRoom(int end) {
    return sequence - consumedSlots < Ring.SLOTS && end - consumedBytes <= area;
  }

  private boolean hasRoomByNow(int end) {
    long consumed = ring.acquire(Ring.CONSUMED);
    consumedSlots = (int) (consumed >>> 32);
    consumedBytes = (int) consumed;
    return hasRoom(end);
  }
}
