package org.jmca.support.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/**
 * Writes the fields of a message, one after the other. Numbers are big-endian; bytes and UTF-8 text
 * follow their length. A {@link Decoder} reads them in the same order.
 */
public final class Encoder {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  public Encoder flag(boolean value) {
    out.write(value ? 1 : 0);
    return this;
  }

  public Encoder int32(int value) {
    for (int shift = Integer.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      out.write(value >>> shift);
    }
    return this;
  }

  public Encoder int64(long value) {
    return int32((int) (value >>> Integer.SIZE)).int32((int) value);
  }

  public Encoder bytes(byte[] value) {
    int32(value.length).out.writeBytes(value);
    return this;
  }

  public Encoder text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  public byte[] toBytes() {
    return out.toByteArray();
  }
}
