package org.jmca.support.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One message between a rank and {@code jmca run}. Numbers in the frame are big-endian. A field is
 * bytes, UTF-8 text or a decimal number.
 *
 * <pre>
 * | length of the rest (4) | kind (1) | tag (4) | length (4) | field | length (4) | field | ...
 * </pre>
 */
public final class Frame {
  static final int HEADER_BYTES = 1 + Integer.BYTES;

  /** What a frame says, with its fields. The position of each is its code on the wire. */
  public enum Kind {
    /** Protocol, secret, rank. Gets job id, name, size, app, universe and folder. */
    HELLO,
    /** A request was served. */
    REPLY,
    /** A request was not served: the reason. */
    REFUSAL,
    /** Key, value. */
    PUT,
    /** Answered once all ranks have sent it. */
    FENCE,
    /** Rank, key. Gets the value, or no field if there is none. */
    GET,
    /** Status, report. */
    ABORT,
    /** The rank ends in order. */
    FINISH
  }

  private final Kind kind;
  private final int tag;
  private final List<byte[]> fields;

  private Frame(Kind kind, int tag, List<byte[]> fields) {
    this.kind = kind;
    this.tag = tag;
    this.fields = fields;
  }

  /** A byte array is sent as it is, and any other field as its text. */
  public static Frame of(Kind kind, int tag, Object... fields) {
    List<byte[]> encoded = new ArrayList<>(fields.length);
    for (Object field : fields) {
      encoded.add(field instanceof byte[] bytes ? bytes : field.toString().getBytes(UTF_8));
    }
    return new Frame(kind, tag, encoded);
  }

  /** Reads all that follows a frame's length. */
  static Frame decode(ByteBuffer body) throws ProtocolException {
    int code = Byte.toUnsignedInt(body.get());
    if (code >= Kind.values().length) {
      throw new ProtocolException("a frame of unknown kind " + code);
    }
    int tag = body.getInt();
    List<byte[]> fields = new ArrayList<>();
    while (body.hasRemaining()) {
      int length = body.remaining() < Integer.BYTES ? -1 : body.getInt();
      if (length < 0 || length > body.remaining()) {
        throw new ProtocolException("field " + fields.size() + " does not fit its frame");
      }
      byte[] field = new byte[length];
      body.get(field);
      fields.add(field);
    }
    return new Frame(Kind.values()[code], tag, fields);
  }

  /** The whole frame, ready to be written. */
  public ByteBuffer encode() {
    int length = HEADER_BYTES;
    for (byte[] field : fields) {
      length += Integer.BYTES + field.length;
    }
    ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + length);
    out.putInt(length).put((byte) kind.ordinal()).putInt(tag);
    for (byte[] field : fields) {
      out.putInt(field.length).put(field);
    }
    return out.flip();
  }

  public Kind kind() {
    return kind;
  }

  public int tag() {
    return tag;
  }

  public int fieldCount() {
    return fields.size();
  }

  public byte[] bytes(int index) throws ProtocolException {
    if (index >= fields.size()) {
      throw new ProtocolException("a " + kind + " frame without field " + index);
    }
    return fields.get(index);
  }

  public String text(int index) throws ProtocolException {
    return new String(bytes(index), UTF_8);
  }

  public int number(int index) throws ProtocolException {
    try {
      return Integer.parseInt(text(index));
    } catch (NumberFormatException _) {
      throw new ProtocolException("field " + index + " of a " + kind + " frame is no number");
    }
  }
}
