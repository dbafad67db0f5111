package org.jmca.btl.sm;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jmca.spi.PeerId;
import org.jmca.spi.datatype.ModuleMemory;

/**
 * The layout of the ring from one rank to another.
 *
 * <pre>
 *    0  link      the offset of the ring announced before this one
 *    8  area      the size of the bulk area, a power of two
 *   12  rank      the sender's rank
 *   16  job       the sender's job, as a length and UTF-8
 *  384  consumed  slots (high half) and bulk bytes (low half) that the reader is done with
 *  512  slots     512 cache lines, one for each fragment in turn:
 *                 +-------------+--------+-----------+---------------------+
 *                 | sequence 32 | tag 8  | length 24 | up to 56 bytes      |
 *                 +-------------+--------+-----------+---------------------+
 *       bulk      longer fragments, in order, each whole and on a line's boundary
 * </pre>
 *
 * <p>The writer releases a slot's first word last, and the reader acquires it. A small message thus
 * costs one cache line. That word never holds payload, so its sequence number tells this lap from
 * the last, and nobody has to clear a slot. Positions are ints that may wrap.
 */
final class Ring {

  static final int LINE = 64;
  static final int SLOTS = 512;
  static final int INLINE = LINE - Long.BYTES;
  static final long LINK = 0;
  static final long CONSUMED = 384;
  static final long FIRST_SLOT = 512;
  static final long BULK = FIRST_SLOT + (long) SLOTS * LINE;

  /**
   * The reader holds back a part of its credit, and a fragment that wraps takes up to twice its
   * room.
   */
  static final int FRAGMENTS_PER_AREA = 4;

  static final int MAX_FRAGMENT = 1 << 23;

  private static final long AREA = 8;
  private static final long RANK = 12;
  private static final long JOB = 16;

  private Ring() {}

  static long size(int area) {
    return BULK + area;
  }

  static void describe(ModuleMemory ring, int area, PeerId sender) {
    ring.putInt(AREA, area);
    ring.putInt(RANK, sender.rank());
    putText(ring, JOB, CONSUMED - JOB, sender.job());
  }

  static int area(ModuleMemory ring) {
    return ring.getInt(AREA);
  }

  static PeerId sender(ModuleMemory ring) {
    return new PeerId(getText(ring, JOB, CONSUMED - JOB), ring.getInt(RANK));
  }

  static void putText(ModuleMemory to, long at, long room, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    if (Integer.BYTES + bytes.length > room) {
      throw new IllegalArgumentException("btl/sm has no room for the name " + text);
    }
    to.putInt(at, bytes.length);
    to.put(at + Integer.BYTES, bytes, 0, bytes.length);
  }

  static String getText(ModuleMemory from, long at, long room) {
    byte[] bytes = new byte[Math.clamp(from.getInt(at), 0, (int) room - Integer.BYTES)];
    from.get(at + Integer.BYTES, bytes, 0, bytes.length);
    return new String(bytes, UTF_8);
  }

  static long slot(int sequence) {
    return FIRST_SLOT + (long) (sequence & (SLOTS - 1)) * LINE;
  }

  /** A slot's first word. The sequence is stored plus one, as a new ring is all zeros. */
  static long header(int sequence, int tag, int length) {
    return (long) (sequence + 1) << 32 | (long) tag << 24 | length;
  }

  static boolean isHeaderOf(long header, int sequence) {
    return (int) (header >>> 32) == sequence + 1;
  }

  static int tag(long header) {
    return (int) header >>> 24;
  }

  static int length(long header) {
    return (int) header & 0xFF_FFFF;
  }

  /** Where a bulk fragment begins: here, or at the next lap if it would not fit before the end. */
  static int bulkStart(int position, int length, int area) {
    int left = area - (position & (area - 1));
    return length <= left ? position : position + left;
  }

  static int bulkEnd(int start, int length) {
    return start + ((length + LINE - 1) & -LINE);
  }

  static long bulkOffset(int position, int area) {
    return BULK + (position & (area - 1));
  }
}
