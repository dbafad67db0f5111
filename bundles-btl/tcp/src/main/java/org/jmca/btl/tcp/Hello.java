package org.jmca.btl.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jmca.spi.PeerId;

/**
 * A caller's first words, big-endian, with texts in UTF-8 and filled up with zeros.
 *
 * <pre>
 * 0       4         8          12     16       24       32    288    544
 * +-------+---------+----------+------+--------+--------+-----+------+
 * | magic | version | sentinel | rank | caller | called | job | host |
 * +-------+---------+----------+------+--------+--------+-----+------+
 * </pre>
 *
 * @param sentinel whether the connection is to stay idle, so that keep-alive can watch the path
 * @param caller the {@linkplain Address#module number} of the module that calls
 * @param called that of the module that it means to reach
 */
record Hello(boolean sentinel, PeerId id, long caller, long called, String host) {
  static final int WIRE_VERSION = 1;
  static final int PREAMBLE = 8;
  static final int SIZE = 544;

  private static final int MAGIC = 0x6A_62_74_6C;
  private static final int TEXT = 256;

  byte[] encode() {
    return ByteBuffer.allocate(SIZE)
        .putInt(MAGIC)
        .putInt(WIRE_VERSION)
        .putInt(sentinel ? 1 : 0)
        .putInt(id.rank())
        .putLong(caller)
        .putLong(called)
        .put(Arrays.copyOf(id.job().getBytes(UTF_8), TEXT))
        .put(Arrays.copyOf(host.getBytes(UTF_8), TEXT))
        .array();
  }

  static void checkPreamble(ByteBuffer bytes) throws ProtocolException {
    if (bytes.getInt(0) != MAGIC) {
      throw new ProtocolException("it does not speak btl/tcp");
    }
    int version = bytes.getInt(Integer.BYTES);
    if (version != WIRE_VERSION) {
      throw new ProtocolException("its wire version is " + version + ", not " + WIRE_VERSION);
    }
  }

  static Hello decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes).position(PREAMBLE);
    boolean sentinel = in.getInt() != 0;
    int rank = in.getInt();
    long caller = in.getLong();
    long called = in.getLong();
    return new Hello(sentinel, new PeerId(text(in), rank), caller, called, text(in));
  }

  private static String text(ByteBuffer in) {
    byte[] field = new byte[TEXT];
    in.get(field);
    return new String(field, UTF_8).replace("\0", "");
  }
}
