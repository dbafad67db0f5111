package org.jmca.pml.ob1;

import java.nio.ByteOrder;
import org.jmca.spi.Communicator;
import org.jmca.spi.datatype.ModuleMemory;

/**
 * The fragments of ob1. The transport's tag says which kind one is. Numbers are little-endian.
 *
 * <pre>
 *            0               8        12    16          24       32
 *            +---------------+--------+-----+-----------+--------+--------+
 * EAGER      | communicator  | source | tag | signature | payload ...     |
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

  static final int COMMUNICATOR = 0;
  static final int SOURCE_AND_TAG = 8;

  static final int SIGNATURE = 16;
  static final int EAGER_HEADER = 24;
  static final int TICKET = 24;
  static final int LENGTH = 32;
  static final int ANNOUNCE_SIZE = 40;
  static final int WANTED = 8;
  static final int ACCEPT_SIZE = 16;

  private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;

  private Wire() {}

  static long sourceAndTag(int source, int tag) {
    return (long) tag << Integer.SIZE | (source & 0xFFFF_FFFFL);
  }

  static int source(long sourceAndTag) {
    return (int) sourceAndTag;
  }

  static int tag(long sourceAndTag) {
    return (int) (sourceAndTag >> Integer.SIZE);
  }

  /** Turns a number into the word that holds it, and back. */
  static long word(long value) {
    return LITTLE_ENDIAN ? value : Long.reverseBytes(value);
  }

  static void putEnvelope(ModuleMemory to, long at, Communicator comm, int tag, long signature) {
    putLong(to, at + COMMUNICATOR, comm.id());
    putLong(to, at + SOURCE_AND_TAG, sourceAndTag(comm.rank(), tag));
    putLong(to, at + SIGNATURE, signature);
  }

  static void putLong(ModuleMemory to, long at, long value) {
    to.putLong(at, word(value));
  }

  static long getLong(ModuleMemory from, long at) {
    return word(from.getLong(at));
  }
}
