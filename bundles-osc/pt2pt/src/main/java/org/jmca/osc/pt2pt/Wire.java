package org.jmca.osc.pt2pt;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import org.jmca.spi.osc.Accumulator;
import org.jmca.spi.osc.OscModule;

/**
 * A fragment. A message with more data than one holds repeats its header with a later position, and
 * in one pair and window, no two requests interleave and no two answers. The tag tells the kind.
 *
 * <pre>
 *  0  window    the receiver's number for it
 *  4  source    the sender's rank in it
 *  8  value     an address, or what the kind says
 * 16  bytes     the packed length of the whole access
 * 24  position  where in the message's data this fragment's begins
 * 32  detail    an accumulate's operation, or what the kind says
 * 40  data
 * </pre>
 */
final class Wire {
  /** Data: the encoding of the target type of the accesses that follow. */
  static final int TYPE = OscModule.FIRST_TAG;

  /** Detail: {@link #YES} for the last type, or else plain bytes. */
  static final int PUT = TYPE + 1;

  /** Detail: as for a put. */
  static final int GET = TYPE + 2;

  static final int ACCUMULATE = TYPE + 3;

  /** With {@code NO_OP}, each fragment is empty and stands for {@link #FETCHED_AT_ONCE} bytes. */
  static final int GET_ACCUMULATE = TYPE + 4;

  /** Data: the expected value, then the new one. In a dynamic window, of the last type. */
  static final int SWAP = TYPE + 5;

  /** Data: the next bytes of the oldest access that fetches. */
  static final int REPLY = TYPE + 6;

  /** Value and bytes: the range that is not attached. Detail: whether the access fetches. */
  static final int REFUSAL = TYPE + 7;

  /** Value: how many accesses have been sent, which {@link #FLUSHED} gives back. */
  static final int FLUSH = TYPE + 8;

  static final int FLUSHED = TYPE + 9;

  /** Value: whether it is exclusive. Detail: whether the sender waits for it. */
  static final int LOCK = TYPE + 10;

  /** Detail: whether the lock was granted. */
  static final int VERDICT = TYPE + 11;

  static final int UNLOCK = TYPE + 12;

  /** Detail: which. */
  static final int SIGNAL = TYPE + 13;

  /** As a refusal, for attached memory that does not suit. Bytes: the ordinal of its kind. */
  static final int MISMATCH = TYPE + 14;

  static final int FETCHED_AT_ONCE = 8 * Accumulator.CHUNK;

  static final int NO = 0;
  static final int YES = 1;
  static final int HEADER = 40;

  private static final int WINDOW = 0;
  private static final int SOURCE = 4;
  private static final int VALUE = 8;
  private static final int BYTES = 16;
  private static final int POSITION = 24;
  private static final int DETAIL = 32;

  private MemorySegment segment = MemorySegment.NULL;
  private long start;
  private int length;

  static int flag(boolean truth) {
    return truth ? YES : NO;
  }

  static void write(MemorySegment to, long at, int window, int source, Message message) {
    to.set(JAVA_INT_UNALIGNED, at + WINDOW, window);
    to.set(JAVA_INT_UNALIGNED, at + SOURCE, source);
    to.set(JAVA_LONG_UNALIGNED, at + VALUE, message.value);
    to.set(JAVA_LONG_UNALIGNED, at + BYTES, message.bytes);
    to.set(JAVA_LONG_UNALIGNED, at + POSITION, message.position);
    to.set(JAVA_LONG_UNALIGNED, at + DETAIL, message.detail);
  }

  /** Makes this a view of an arrived fragment. */
  Wire wrap(MemorySegment data, long offset, int fragmentLength) {
    segment = data;
    start = offset;
    length = fragmentLength;
    return this;
  }

  int source() {
    return segment.get(JAVA_INT_UNALIGNED, start + SOURCE);
  }

  long value() {
    return segment.get(JAVA_LONG_UNALIGNED, start + VALUE);
  }

  long bytes() {
    return segment.get(JAVA_LONG_UNALIGNED, start + BYTES);
  }

  long position() {
    return segment.get(JAVA_LONG_UNALIGNED, start + POSITION);
  }

  int detail() {
    return (int) segment.get(JAVA_LONG_UNALIGNED, start + DETAIL);
  }

  MemorySegment segment() {
    return segment;
  }

  long dataAt() {
    return start + HEADER;
  }

  int dataBytes() {
    return length - HEADER;
  }
}
