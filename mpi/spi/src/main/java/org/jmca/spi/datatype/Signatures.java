package org.jmca.spi.datatype;

import org.jspecify.annotations.Nullable;

/** Questions about the primitive values in a packed stream, whatever their places in memory. */
public final class Signatures {
  /** Receives the stretches of one kind of value in a range of the packed stream, in order. */
  @FunctionalInterface
  public interface KindVisitor {
    /** Only the range's own ends can cut a value. Neighbours may be of the same kind. */
    void stretch(Primitive kind, long position, long bytes);
  }

  private Signatures() {}

  /** The primitive values in the first {@code bytes} of the stream; -1 if that cuts one. */
  static long values(TypeMap type, long bytes) {
    Signature prefix = prefix(type, bytes);
    return prefix == null ? -1 : prefix.values();
  }

  /** The bytes that the first {@code values} primitive values of the stream take. */
  public static long bytes(TypeMap type, long values) {
    long bytes = 0;
    long left = type.size() == 0 ? 0 : values;
    TypeMap part = type;
    while (left > 0) {
      bytes += Math.multiplyExact(left / part.signature.values(), part.size());
      left %= part.signature.values();
      if (part.recipe instanceof Recipe.Blocks blocks) {
        int i = 0;
        for (; left >= blocks.lengths[i] * blocks.types[i].signature.values(); i++) {
          left -= blocks.lengths[i] * blocks.types[i].signature.values();
          bytes += blocks.bytes(i);
        }
        part = blocks.types[i];
      } else {
        part = onlyPart(part);
      }
    }
    return bytes;
  }

  /**
   * A number for the kinds of the values in the first {@code bytes} of the stream, the same in
   * every process; -1 if that cuts a value. A send matches a receive if both give one number for
   * the message's length. Different sequences agree only by a chance of about 2^-61 per value.
   */
  public static long hash(TypeMap type, long bytes) {
    Signature prefix = prefix(type, bytes);
    return prefix == null ? -1 : prefix.hash();
  }

  /** Reports the kinds of {@code bytes} of the stream, from {@code position} on. */
  public static void forEachKind(TypeMap type, long position, long bytes, KindVisitor visitor) {
    long at = position;
    while (at < position + bytes) {
      long stretch = position + bytes - at;
      long skip = at;
      TypeMap part = type;
      Primitive kind = part.primitive();
      while (kind == null) {
        skip %= part.size();
        if (part.recipe instanceof Recipe.Blocks blocks) {
          int i = blocks.blockAt(skip);
          skip -= blocks.position(i);
          stretch = Math.min(stretch, blocks.bytes(i) - skip);
          part = blocks.types[i];
        } else {
          part = onlyPart(part);
        }
        kind = part.primitive();
      }
      visitor.stretch(kind, at, stretch);
      at += stretch;
    }
  }

  private static @Nullable Signature prefix(TypeMap type, long bytes) {
    Signature prefix = Signature.EMPTY;
    long left = bytes;
    TypeMap part = type;
    while (left > 0 && part.size() > 0) {
      prefix = prefix.then(part.signature.times(left / part.size()));
      left %= part.size();
      if (part.recipe instanceof Recipe.Value) {
        break;
      }
      if (left > 0 && part.recipe instanceof Recipe.Blocks blocks) {
        int last = blocks.blockAt(left);
        for (int i = 0; i < last; i++) {
          prefix = prefix.then(blocks.types[i].signature.times(blocks.lengths[i]));
        }
        left -= blocks.position(last);
        part = blocks.types[last];
      } else {
        part = onlyPart(part);
      }
    }
    return left == 0 ? prefix : null;
  }

  /** The type that a repeat or a resize was made from; otherwise the type itself. */
  private static TypeMap onlyPart(TypeMap type) {
    if (type.recipe instanceof Recipe.Repeat repeat) {
      return repeat.type();
    }
    return type.recipe instanceof Recipe.Resize resize ? resize.type() : type;
  }
}
