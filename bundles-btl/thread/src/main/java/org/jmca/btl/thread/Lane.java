package org.jmca.btl.thread;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.datatype.ModuleMemory;

/**
 * The layout of the way from one rank to another: a ring on the heap, and a queue for what only a
 * reference can carry. The ring starts small and is replaced by larger ones as traffic needs, so
 * that hundreds of ranks can all talk to each other.
 *
 * <pre>
 *   64  consumed  the position up to which the reader is done with this ring
 *  128  returned  the loans of the whole lane that the reader is done with; in the first ring only
 *  256  records   each a multiple of 64 bytes:
 *                 +--------+-------+-----------+-------------+
 *                 | kind 8 | tag 8 | length 32 | payload ... |
 *                 +--------+-------+-----------+-------------+
 * </pre>
 *
 * <p>The writer clears the first word of the next record, and then releases that of this one. The
 * queue holds the first ring, and then one segment for each LOAN and each MOVE.
 */
final class Lane {

  /** A fragment, in the ring. */
  static final int FRAGMENT = 1;

  /** A fragment, which is the queue's next segment and still the sender's memory. */
  static final int LOAN = 2;

  /** The next record is at the start of the ring. */
  static final int WRAP = 3;

  /** The next record is at the start of a new ring, which is the queue's next segment. */
  static final int MOVE = 4;

  static final int LINE = 64;
  static final long CONSUMED = 64;
  static final long RETURNED = 128;

  /** The reader holds back a part of its credit, and a record that wraps takes twice its room. */
  static final int RECORDS_PER_RING = 4;

  private static final int RECORDS = 256;

  private Lane() {}

  /** The capacity is a power of two. */
  static MemorySegment newRing(int capacity) {
    return MemorySegment.ofArray(new long[(RECORDS + capacity) / Long.BYTES]);
  }

  static int capacity(ModuleMemory ring) {
    return (int) ring.segment().byteSize() - RECORDS;
  }

  static long offset(long position, int capacity) {
    return RECORDS + (position & (capacity - 1));
  }

  static int recordSize(int length) {
    return (Long.BYTES + length + LINE - 1) & -LINE;
  }

  static long nextLap(long position, int capacity) {
    return (position + capacity) & -capacity;
  }

  static long header(int kind, int tag, int length) {
    return (long) kind << 40 | (long) tag << 32 | length;
  }

  static int kind(long header) {
    return (int) (header >>> 40);
  }

  static int tag(long header) {
    return (int) (header >>> 32) & 0xFF;
  }

  static int length(long header) {
    return (int) header;
  }
}
