package org.jmca.spi.datatype;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.StringJoiner;

/**
 * What a message holds, in a form that another process can compare with what it expects.
 *
 * @param signature see {@link Signatures#hash}; {@link #UNTYPED} for plain or packed bytes
 * @param text for people, such as {@code 3 INT}; at most 200 characters, all ASCII
 */
public record Contents(long bytes, long signature, String text) {
  /** The signature that goes with any other. */
  public static final long UNTYPED = -2;

  private static final int BYTES_SPELLED = 256;
  private static final int MOST_SPELLED = 4;

  /** The first {@code bytes} of a type's packed stream. */
  public static Contents of(TypeMap type, long bytes) {
    Primitive kind = type.primitive();
    boolean untyped = bytes == 0 || (kind != null && kind.size() == 1 && kind != Primitive.BOOLEAN);
    return new Contents(
        bytes, untyped ? UNTYPED : Signatures.hash(type, bytes), spell(type, bytes));
  }

  public static Contents read(DataInput in) throws IOException {
    return new Contents(in.readLong(), in.readLong(), in.readUTF());
  }

  public void write(DataOutput out) throws IOException {
    out.writeLong(bytes);
    out.writeLong(signature);
    out.writeUTF(text);
  }

  public boolean isTyped() {
    return signature != UNTYPED;
  }

  /** Whether one may be received as the other. */
  public boolean agreesWith(Contents other) {
    return bytes == other.bytes && (signature == other.signature || !isTyped() || !other.isTyped());
  }

  @Override
  public String toString() {
    return text;
  }

  private static String spell(TypeMap type, long bytes) {
    long count = type.size() == 0 ? 0 : bytes / type.size();
    if (type.isPredefined() || type.size() == 0) {
      return count + " " + (type == TypeMap.SIGNED_BYTE ? TypeMap.BYTE : type);
    }
    StringJoiner kinds = new StringJoiner(", ", "{", "}");
    int[] stretches = {0};
    long spelled = type.primitive() != null ? type.size() : Math.min(type.size(), BYTES_SPELLED);
    Signatures.forEachKind(
        type,
        0,
        spelled,
        (kind, _, length) -> {
          if (++stretches[0] <= MOST_SPELLED) {
            boolean cut = length == BYTES_SPELLED && spelled < type.size();
            kinds.add(cut ? "many " + kind : Math.ceilDiv(length, kind.size()) + " " + kind);
          }
        });
    if (stretches[0] > MOST_SPELLED || spelled < type.size()) {
      kinds.add("...");
    }
    return count + " of the derived type " + kinds;
  }
}
