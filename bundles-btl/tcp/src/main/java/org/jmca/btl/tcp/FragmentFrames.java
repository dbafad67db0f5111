package org.jmca.btl.tcp;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jmca.spi.btl.Route;
import org.jmca.spi.datatype.ModuleMemory;

/**
 * What a connection carries after its handshake and {@link Tiebreak}, little-endian.
 *
 * <pre>
 * 0           4       5        8
 * +-----------+-------+--------+----------+-------------------------+
 * | length    | tag   | marker | fragment | padding to 8 bytes      |
 * +-----------+-------+--------+----------+-------------------------+
 * </pre>
 *
 * <p>The last frame is {@link #GOODBYE}. A connection that ends without it is broken, once any
 * frame has passed. Between hosts each end sends a {@link #GREETING}, so that this holds for an
 * idle link too.
 */
final class FragmentFrames {
  static final int HEADER = 8;
  static final int MAX_FRAGMENT = 1 << 23;
  static final int GREETING = 0xFE;
  static final int GOODBYE = 0xFF;

  private static final long MARKER = 0x6A_6D_63;
  private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;

  private FragmentFrames() {}

  /** The bytes in the frame of a fragment of this length. */
  static int size(int length) {
    return HEADER + ((length + 7) & -8);
  }

  static void putHeader(ModuleMemory to, long at, int tag, int length) {
    to.putLong(at, littleEndian(headerOf(tag, length)));
  }

  static ByteBuffer greeting() {
    return ByteBuffer.allocate(HEADER)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putLong(0, headerOf(GREETING, 0));
  }

  /** Reads a header, and refuses one that no sender writes. */
  static long header(ModuleMemory from, long at) throws ProtocolException {
    long header = littleEndian(from.getLong(at));
    if (header >>> 40 != MARKER || (tag(header) >= Route.TAGS && tag(header) < GREETING)) {
      throw new ProtocolException("it sent bytes that are no frame");
    }
    if (Integer.compareUnsigned(length(header), MAX_FRAGMENT) > 0) {
      throw new ProtocolException(
          "it sent a fragment of %d bytes, and the limit is %d"
              .formatted(Integer.toUnsignedLong(length(header)), MAX_FRAGMENT));
    }
    return header;
  }

  static int tag(long header) {
    return (int) (header >>> 32) & 0xFF;
  }

  static int length(long header) {
    return (int) header;
  }

  private static long headerOf(int tag, int length) {
    return MARKER << 40 | (long) tag << 32 | length;
  }

  private static long littleEndian(long word) {
    return LITTLE_ENDIAN ? word : Long.reverseBytes(word);
  }
}
