package mpi;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import mpjbuf.Buffer;
import org.jmca.runtime.objects.ObjectCodec;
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

  /** So many items, from an array element on. */
  Slice displaced(int elements, int items) {
    return new Slice(buf, offset + elements, items, type);
  }

  /** The same data as one item, which no algorithm can cut up. */
  Slice whole() {
    return count <= 1 ? this : new Slice(buf, offset, 1, Datatype.Contiguous(count, type));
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
    Object from = array();
    Slice copy = allocate(element, size() / element.bytes);
    TypeMap.copy(from, byteOffset(), type.map, copy.array(), 0, element.map, size());
    return copy;
  }

  /** So many elements in a new array. */
  static Slice allocate(Element element, long length) {
    if (length == 0 && element.component == void.class) {
      return new Slice(null, 0, 0, MPI.BYTE);
    }
    try {
      Object array = Array.newInstance(element.component, Math.toIntExact(length));
      return new Slice(array, 0, (int) length, new Datatype(element));
    } catch (OutOfMemoryError | ArithmeticException tooLong) {
      throw new MpiError(
          ErrorClass.NO_MEM,
          "the heap has no room for a copy of %d of MPI.%s".formatted(length, element),
          tooLong);
    }
  }

  /** Stores primitive data that has arrived, which may be less than it has room for. */
  void store(MemorySegment message, int source, String how) {
    if (message.byteSize() > size()) {
      throw new MpiError(
          ErrorClass.TRUNCATE,
          "rank %d sent %d bytes %s, but the receive has room for %d bytes"
              .formatted(source, message.byteSize(), how, size()));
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

  /** Stores serialised objects, which may be fewer than it has room for. */
  void decode(MemorySegment message) {
    if (!(ObjectCodec.decode(message) instanceof Object[] objects)) {
      throw new MpiError(ErrorClass.TYPE, "the message was not sent as MPI.OBJECT");
    }
    room().fill(objects);
  }
}
