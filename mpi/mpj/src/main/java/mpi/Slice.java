package mpi;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mpjbuf.Buffer;
import org.jmca.runtime.request.SendBuffers;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/** A buffer as a program gives it: so many items of a datatype, from an index of an array on. */
record Slice(@Nullable Object buf, long offset, int count, Datatype type) {
  /** Whether such data travels as a message whose length the receiver learns on arrival. */
  static boolean isParcel(@Nullable Object buf, Datatype type) {
    return type.element == Element.OBJECT
        || (type.element == Element.PACKED && buf instanceof Buffer);
  }

  boolean isParcel() {
    return isParcel(buf, type);
  }

  /** The array, checked to hold all of this. */
  Object array() {
    return Buffers.holding(buf, offset, count, type);
  }

  long byteOffset() {
    return type.bytes(offset);
  }

  /** The packed length of primitive data, or the number of objects. */
  long size() {
    return count * type.map.size();
  }

  /** The part of it that a receive has room for. */
  Slice room() {
    return new Slice(buf, offset, Buffers.room(buf, (int) offset, count, type), type);
  }

  /** So many items, from one of its own on. */
  Slice block(long firstItem, int items) {
    return new Slice(buf, Buffers.index((int) offset, firstItem, type), items, type);
  }

  /** Whether a receive into the other could change primitive data of this one. */
  boolean overlaps(Slice other) {
    return buf != null
        && buf == other.buf
        && !isParcel()
        && SendBuffers.overlap(
            buf,
            byteOffset(),
            count,
            type.map,
            buf,
            other.byteOffset(),
            other.count,
            other.type.map);
  }

  /** Its primitive data, with no gaps, in an array of its own. */
  Slice copy() {
    Element element = type.element;
    int length = Math.toIntExact(size() / element.bytes);
    Object from = array();
    Object copy = Array.newInstance(element.component, length);
    TypeMap.copy(from, byteOffset(), type.map, copy, 0, element.map, size());
    return new Slice(copy, 0, length, new Datatype(element));
  }

  /** Stores primitive data that has arrived, which may be less than it has room for. */
  void store(MemorySegment message, int source, int tag) {
    if (message.byteSize() > size()) {
      throw new MpiError(
          ErrorClass.TRUNCATE,
          "rank %d sent %d bytes with tag %d, but the receive has room for %d bytes"
              .formatted(source, message.byteSize(), tag, size()));
    }
    TypeMap.copy(message, 0, TypeMap.PACKED, array(), byteOffset(), type.map, message.byteSize());
  }

  /** Its objects, with no gaps. */
  @Nullable Object[] objects() {
    Object from = array();
    List<@Nullable Object> all = new ArrayList<>();
    type.map.forEachRun(
        0,
        size(),
        (at, length) ->
            all.addAll(
                Arrays.asList((Object[]) from)
                    .subList((int) (offset + at), (int) (offset + at + length))));
    return all.toArray();
  }

  /** Stores objects that have arrived, which may be fewer than it has room for. */
  void fill(@Nullable Object[] objects) {
    Object to = array();
    if (objects.length > size()) {
      throw new MpiError(
          ErrorClass.TRUNCATE,
          objects.length + " objects arrived, but the receive has room for " + size());
    }
    int[] next = {0};
    try {
      type.map.forEachRun(
          0,
          objects.length,
          (at, length) -> {
            System.arraycopy(objects, next[0], to, (int) (offset + at), (int) length);
            next[0] += (int) length;
          });
    } catch (ArrayStoreException e) {
      throw new MpiError(
          ErrorClass.TYPE,
          "an object arrived that a " + to.getClass().getTypeName() + " cannot hold",
          e);
    }
  }

  /** A copy of a parcel's data, to be sent as bytes. */
  MemorySegment wrap() {
    if (buf instanceof Buffer packed) {
      MemorySegment contents = packed.contents();
      return SendBuffers.pack(contents, 0, contents.byteSize(), TypeMap.BYTE);
    }
    return ObjectMessage.encode(objects());
  }

  /** Stores a parcel that has arrived. */
  void unwrap(MemorySegment message) {
    if (buf instanceof Buffer packed) {
      packed.replace(message);
    } else {
      room().fill(ObjectMessage.decode(message));
    }
  }
}
