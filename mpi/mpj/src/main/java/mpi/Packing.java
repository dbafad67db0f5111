package mpi;

import java.lang.foreign.MemorySegment;
import mpjbuf.Buffer;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.runtime.request.HeapBytes;
import org.jmca.runtime.request.SendBuffers;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.datatype.TypeMap;

/** The form in a {@code byte[]}: primitive data as it is, and objects as a length and a stream. */
final class Packing {
  private Packing() {}

  static int size(int count, Datatype type) {
    long bytes = type.element == Element.OBJECT ? 0 : count * type.map.size();
    // MPJ Express pads so, and programs compute their positions with it.
    long size = Buffer.SECTION_OVERHEAD + bytes + bytes % Buffer.ALIGNMENT_UNIT;
    if (count < 0 || size > Integer.MAX_VALUE) {
      throw new MpiError(
          ErrorClass.COUNT, count + " of " + type + " have no packed size that an int holds");
    }
    return (int) size;
  }

  static MemorySegment pack(Slice data) {
    if (data.type().element != Element.OBJECT) {
      return SendBuffers.pack(data.array(), data.byteOffset(), data.count(), data.type().map);
    }
    MemorySegment objects = ObjectCodec.encode(data.objects());
    MemorySegment packed = HeapBytes.allocate(Integer.BYTES + objects.byteSize());
    Memory.putInt(packed, 0, Math.toIntExact(objects.byteSize()));
    packed.asSlice(Integer.BYTES).copyFrom(objects);
    return packed;
  }

  /** Returns how many bytes it took. */
  static int unpack(MemorySegment packed, Slice data) {
    if (data.type().element != Element.OBJECT) {
      TypeMap.copy(
          part(packed, 0, data.size()),
          0,
          TypeMap.PACKED,
          data.array(),
          data.byteOffset(),
          data.type().map,
          data.size());
      return (int) data.size();
    }
    int length = Memory.getInt(part(packed, 0, Integer.BYTES), 0);
    data.decode(part(packed, Integer.BYTES, length));
    return Integer.BYTES + length;
  }

  static MemorySegment part(MemorySegment packed, long position, long length) {
    if (position < 0 || length < 0 || length > packed.byteSize() - position) {
      throw new MpiError(
          ErrorClass.TRUNCATE,
          "%d packed bytes at position %d do not fit in %d"
              .formatted(length, position, packed.byteSize()));
    }
    return packed.asSlice(position, length);
  }
}
