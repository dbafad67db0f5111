package org.jmca.pml.ob1;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * The fragments of ob1. The transport's tag says which kind one is.
 *
 * <pre>
 *            0               8        12    16          24       32
 *            +---------------+--------+-----+-----------+--------+--------+
 * EAGER      | communicator  | source | tag | payload ...                 |
 * SIGNED     | communicator  | source | tag | signature | payload ...     |
 * ANNOUNCE   | communicator  | source | tag | signature | ticket | length |
 * CANCEL     | communicator  | source | tag | signature | ticket | length |
 *            +---------------+--------+-----+-----------+--------+--------+
 * ACCEPT     | ticket        | bytes wanted |
 * CANCELLED  | ticket        |
 * CREDIT     | bytes         |
 * DATA       | payload ...
 * BROKEN     |
 * </pre>
 *
 * <p>A route keeps order, so nothing is numbered. DATA belongs to the oldest accepted message that
 * is not yet whole, and BROKEN ends that message early.
 */
final class Wire {
  static final int EAGER = 0;
  static final int ANNOUNCE = 1;
  static final int ACCEPT = 2;
  static final int DATA = 3;
  static final int CREDIT = 4;
  static final int CANCEL = 5;
  static final int CANCELLED = 6;
  static final int BROKEN = 7;
  static final int SIGNED = 8;

  static final int COMMUNICATOR = 0;
  static final int SOURCE = 8;
  static final int TAG = 12;
  static final int ENVELOPE_SIZE = 16;
  static final int SIGNATURE = 16;
  static final int SIGNED_SIZE = 24;
  static final int TICKET = 24;
  static final int LENGTH = 32;
  static final int ANNOUNCE_SIZE = 40;
  static final int WANTED = 8;
  static final int ACCEPT_SIZE = 16;

  private static final VarHandle LONG =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(LITTLE_ENDIAN).varHandle();
  private static final VarHandle INT =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(LITTLE_ENDIAN).varHandle();

  private Wire() {}

  /** The bytes before an eager message's payload. */
  static int eagerHeader(long signature) {
    return signature == 0 ? ENVELOPE_SIZE : SIGNED_SIZE;
  }

  static void putEnvelope(MemorySegment to, long at, long communicator, int source, int tag) {
    putLong(to, at + COMMUNICATOR, communicator);
    putLong(to, at + SOURCE, (long) tag << 32 | Integer.toUnsignedLong(source));
  }

  static void putLong(MemorySegment to, long at, long value) {
    LONG.set(to, at, value);
  }

  static long getLong(MemorySegment from, long at) {
    return (long) LONG.get(from, at);
  }

  static int getInt(MemorySegment from, long at) {
    return (int) INT.get(from, at);
  }
}
