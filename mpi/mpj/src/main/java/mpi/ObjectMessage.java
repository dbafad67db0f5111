package mpi;

import java.lang.foreign.MemorySegment;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.runtime.request.HeapBytes;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Some objects as one message: a serialised {@code Object[]}, and zeros. A probe sees only a
 * message's length, so the zeros are as many as make the low bits of the length tell the count.
 *
 * <pre>
 * length:  | any bits | the count, without its leading 1 | the count's width in bits: 5 |
 * </pre>
 *
 * <p>That adds fewer than 32 bytes for each object.
 */
final class ObjectMessage {
  private static final int WIDTH_BITS = 5;

  private ObjectMessage() {}

  static MemorySegment encode(@Nullable Object[] objects) {
    MemorySegment stream = ObjectCodec.encode(objects);
    int width = Integer.SIZE - Integer.numberOfLeadingZeros(objects.length);
    long rest = objects.length ^ Integer.highestOneBit(objects.length);
    long period = 1L << (WIDTH_BITS + Math.max(0, width - 1));
    long zeros = Math.floorMod(((rest << WIDTH_BITS) | width) - stream.byteSize(), period);
    return HeapBytes.allocate(stream.byteSize() + zeros).copyFrom(stream);
  }

  static @Nullable Object[] decode(MemorySegment message) {
    if (ObjectCodec.decode(message) instanceof Object[] objects) {
      return objects;
    }
    throw new MpiError(ErrorClass.TYPE, "the message was not sent as MPI.OBJECT");
  }

  /** The objects in a message of this length. */
  static int count(long length) {
    int width = (int) length & ((1 << WIDTH_BITS) - 1);
    int leading = width == 0 ? 0 : 1 << (width - 1);
    return width == 0 ? 0 : leading | ((int) (length >>> WIDTH_BITS) & (leading - 1));
  }
}
