package mpi;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/**
 * Explicit packing: the bytes that a message would carry, in the machine's order, with no header.
 */
final class Packing {
  private Packing() {}

  /** Returns the position after the packed data. */
  static int pack(@Nullable Object in, int count, Datatype type, byte[] out, int position) {
    Object base = Buffers.readable(in, count, type);
    int bytes = fit(count, type, out, position);
    TypeMap.copy(
        base, Buffers.offset(in, base), type.committed(), out, position, TypeMap.BYTE, bytes);
    return position + bytes;
  }

  /** Returns the position after the data that it took. */
  static int unpack(byte[] in, int position, @Nullable Object out, int count, Datatype type) {
    Object base = Buffers.writable(out, count, type);
    int bytes = fit(count, type, in, position);
    TypeMap.copy(
        in, position, TypeMap.BYTE, base, Buffers.offset(out, base), type.committed(), bytes);
    return position + bytes;
  }

  static int size(int count, Datatype type) {
    TypeMap map = type.map();
    if (count < 0) {
      throw new MpiError(ErrorClass.COUNT, "the count " + count + " is negative");
    }
    if (count > 0 && map.size() > Integer.MAX_VALUE / count) {
      throw new MpiError(
          ErrorClass.COUNT, "count " + count + " of " + map + " packs into 2 GiB or more");
    }
    return (int) (count * map.size());
  }

  private static int fit(int count, Datatype type, byte[] packed, int position) {
    if (position < 0 || position > packed.length) {
      throw new MpiError(
          ErrorClass.ARG,
          "position " + position + " is outside a packed buffer of " + packed.length + " bytes");
    }
    int bytes = size(count, type);
    if (bytes > packed.length - position) {
      throw new MpiError(
          ErrorClass.TRUNCATE,
          "count %d of %s takes %d bytes from position %d, but the packed buffer has %d"
              .formatted(count, type.map(), bytes, position, packed.length));
    }
    return bytes;
  }
}
