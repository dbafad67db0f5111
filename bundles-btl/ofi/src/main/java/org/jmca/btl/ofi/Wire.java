package org.jmca.btl.ofi;

import org.jmca.spi.btl.Route;

/**
 * The messages. Numbers are in the machine's order, as libfabric's own are.
 *
 * <pre>
 *           0                   8        12     13    16
 *           +-------------------+--------+------+-----+---------------------------------+
 * HELLO     | receiver's secret |        | kind |     | address, job, rank, outlet's id |
 * REPLY     | outlet's id       |        | kind |     | intake's id | credit | loans    |
 * FRAGMENT  | intake's id       | number | kind | tag | bytes ...                       |
 * LOAN      | intake's id       | number | kind | tag | address | key | length          |
 * PROBE     | intake's id       | number | kind |     |
 * NUDGE     |                   |        | kind |     |
 * </pre>
 *
 * <p>Each direction has an {@link Outlet} and an {@link Intake}. The first REPLY answers the HELLO,
 * and each has the totals so far, so their order does not matter. Fragments are numbered, since a
 * provider matches them in order but may complete them in another.
 */
final class Wire {
  static final int HELLO = 0;
  static final int REPLY = 1;
  static final int NUDGE = 2;

  // Those that are numbered.
  static final int FRAGMENT = 3;
  static final int LOAN = 4;
  static final int PROBE = 5;

  static final int HEADER = 16;

  // The three words of a REPLY or a LOAN.
  static final int FIRST = HEADER;
  static final int SECOND = HEADER + 8;
  static final int THIRD = HEADER + 16;
  static final int WITH_WORDS = HEADER + 24;

  /** Every buffer has room for a HELLO. */
  static final int LEAST_ROOM = 1024;

  /**
   * The credit of an outlet. It caps what a provider holds for a receiver that is behind, at 2 MiB.
   */
  static final int WINDOW = 512;

  /** An intake may need a buffer of this size. */
  static final int LONGEST_LOAN = 4 << 20;

  private static final int BYTES_PER_CREDIT = 4096;

  private Wire() {}

  static int cost(int length) {
    return 1 + length / BYTES_PER_CREDIT;
  }

  static void putHeader(Buffer message, long id, int number, int kind, int tag) {
    message.putWord(0, id);
    message.putWord(
        Long.BYTES, Integer.toUnsignedLong(number) | (long) kind << 32 | (long) tag << 40);
  }

  static void putWords(Buffer message, long first, long second, long third) {
    message.putWord(FIRST, first);
    message.putWord(SECOND, second);
    message.putWord(THIRD, third);
    message.length = WITH_WORDS;
  }

  static long id(Buffer message) {
    return message.word(0);
  }

  static int number(Buffer message) {
    return (int) message.word(Long.BYTES);
  }

  static int kind(Buffer message) {
    return (int) (message.word(Long.BYTES) >>> 32) & 0xff;
  }

  static int tag(Buffer message) {
    return (int) (message.word(Long.BYTES) >>> 40) & (Route.TAGS - 1);
  }
}
