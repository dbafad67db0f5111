package org.jmca.runtime.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A list of fields, each of which is bytes, UTF-8 text, a decimal number or another message. Asking
 * for a field that is missing or malformed throws {@link ControlException}.
 *
 * <pre>
 * | length (4, big-endian) | field | length (4) | field | ...
 * </pre>
 */
public final class Message {
  /** The most bytes in a message. */
  public static final int MAX_BYTES = 64 << 20;

  /** The most fields in a message, not counting those of the messages within it. */
  public static final int MAX_FIELDS = 1 << 20;

  public static final Message EMPTY = new Message(List.of());

  private final List<byte[]> fields;

  private Message(List<byte[]> fields) {
    this.fields = fields;
  }

  /** Byte arrays and messages go as they are, lists as messages, and all else as its text. */
  public static Message of(Object... fields) {
    return ofAll(Arrays.asList(fields));
  }

  public static Message ofAll(List<?> fields) {
    return new Message(fields.stream().map(Message::bytesOf).toList());
  }

  public static Message decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    List<byte[]> fields = new ArrayList<>();
    while (in.hasRemaining()) {
      int length = in.remaining() < Integer.BYTES ? -1 : in.getInt();
      if (length < 0 || length > in.remaining()) {
        throw new ControlException("field " + fields.size() + " does not fit its message");
      }
      if (fields.size() == MAX_FIELDS) {
        throw new ControlException("a message may have " + MAX_FIELDS + " fields at most");
      }
      byte[] field = new byte[length];
      in.get(field);
      fields.add(field);
    }
    return new Message(fields);
  }

  public byte[] encode() {
    long length = fields.stream().mapToLong(field -> (long) Integer.BYTES + field.length).sum();
    requireWithinLimit(length);
    ByteBuffer out = ByteBuffer.allocate((int) length);
    fields.forEach(field -> out.putInt(field.length).put(field));
    return out.array();
  }

  public int size() {
    return fields.size();
  }

  public byte[] bytes(int index) {
    if (index >= fields.size()) {
      throw new ControlException("a message lacks its field " + index);
    }
    return fields.get(index);
  }

  public String text(int index) {
    return new String(bytes(index), UTF_8);
  }

  public long number(int index) {
    try {
      return Long.parseLong(text(index));
    } catch (NumberFormatException failure) {
      throw new ControlException("field " + index + " of a message is no number", failure);
    }
  }

  public int integer(int index) {
    return Math.toIntExact(number(index));
  }

  public Message message(int index) {
    return decode(bytes(index));
  }

  /** Every field, as text. */
  public List<String> texts() {
    return fields.stream().map(field -> new String(field, UTF_8)).toList();
  }

  /** Every field, as a message. */
  public List<Message> messages() {
    return fields.stream().map(Message::decode).toList();
  }

  static void requireWithinLimit(long bytes) {
    if (bytes > MAX_BYTES) {
      throw new ControlException("a message of " + bytes + " bytes; the limit is " + MAX_BYTES);
    }
  }

  @SuppressWarnings("IfChainToSwitch")
  private static byte[] bytesOf(Object field) {
    // Not a pattern switch, which would have every rank make a class during Init.
    if (field instanceof List<?> list) {
      return ofAll(list).encode();
    } else if (field instanceof Message message) {
      return message.encode();
    }
    return field instanceof byte[] bytes ? bytes : field.toString().getBytes(UTF_8);
  }
}
