package org.jmca.support.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** Reads what an {@link Encoder} wrote. A field that is cut or malformed is a protocol error. */
public final class Decoder {
  private final ByteBuffer in;

  public Decoder(byte[] message) {
    in = ByteBuffer.wrap(message);
  }

  public boolean flag() throws ProtocolException {
    byte value = need(1).get();
    if (value != 0 && value != 1) {
      throw new ProtocolException("a message has " + value + " for a flag");
    }
    return value == 1;
  }

  public int int32() throws ProtocolException {
    return need(Integer.BYTES).getInt();
  }

  public long int64() throws ProtocolException {
    return need(Long.BYTES).getLong();
  }

  /** The number of the items that follow, which cannot exceed the bytes that do. */
  public int count() throws ProtocolException {
    int count = int32();
    need(count);
    return count;
  }

  public byte[] bytes() throws ProtocolException {
    byte[] value = new byte[count()];
    in.get(value);
    return value;
  }

  public String text() throws ProtocolException {
    return new String(bytes(), UTF_8);
  }

  /** Returns the value that has been read, unless the message goes on after it. */
  public <T> T last(T value) throws ProtocolException {
    if (in.hasRemaining()) {
      throw new ProtocolException("a message has " + in.remaining() + " bytes too many");
    }
    return value;
  }

  private ByteBuffer need(int bytes) throws ProtocolException {
    if (bytes < 0 || bytes > in.remaining()) {
      throw new ProtocolException("a field does not fit its message");
    }
    return in;
  }
}
