package mpi;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import mpjbuf.Buffer;
import mpjbuf.BufferException;
import mpjbuf.Type;
import org.jmca.runtime.objects.ObjectCodec;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/** Moves data into and out of the sections of a {@link Buffer}. */
final class Sections {
  private Sections() {}

  static void write(Slice data, Buffer to) {
    Element element = data.type().element;
    try {
      to.putSectionHeader(section(element));
      if (element == Element.OBJECT) {
        @Nullable Object[] objects = data.objects();
        to.write(objects, 0, objects.length);
      } else {
        to.append(Packing.pack(data));
      }
    } catch (BufferException e) {
      throw translate(e);
    }
  }

  /** Reads what is left of the current section or, if that is nothing, the next. */
  static void read(Buffer from, Slice data) {
    Element element = data.type().element;
    Slice room = data.room();
    try {
      Type found = from.getRemaining() == 0 ? from.getSectionHeader() : from.getSectionType();
      if (Element.of(found) != Element.of(section(element))) {
        throw new MpiError(
            ErrorClass.TYPE,
            "MPI.%s was packed, and cannot be unpacked as %s"
                .formatted(Element.of(found), data.type()));
      }
      int count = (int) Math.min(from.getRemaining(), data.size() / element.bytes);
      if (element == Element.OBJECT) {
        Object[] objects = new Object[count];
        from.read(objects, 0, count);
        room.fill(objects);
      } else {
        int bytes = count * element.bytes;
        room.store(from.unread().asSlice(0, bytes), MPI.COMM_WORLD.Rank(), "in a section");
        from.skip(bytes);
      }
    } catch (BufferException e) {
      throw translate(e);
    }
  }

  /**
   * What to send for a buffer. In MPJ Express every message is a section, so one primitive section
   * travels as its elements, and can be received into an array.
   */
  static Slice asMessage(Buffer packed) {
    Buffer copy = new Buffer(0);
    copy.replace(packed.contents());
    try {
      Element element = copy.getSize() == 0 ? Element.OBJECT : Element.of(copy.getSectionHeader());
      long bytes = (long) copy.getRemaining() * element.bytes;
      if (element == Element.OBJECT || copy.unread().byteSize() > bytes) {
        return new Slice(copy, 0, 0, MPI.PACKED);
      }
      Slice elements = Slice.allocate(element, copy.getRemaining());
      TypeMap.copy(copy.unread(), 0, TypeMap.PACKED, elements.array(), 0, element.map, bytes);
      return elements;
    } catch (BufferException e) {
      throw translate(e);
    }
  }

  /** Makes a message the contents of a buffer. One that was sent from an array is one section. */
  static void receive(MemorySegment message, long label, Buffer to) {
    Element element = Objects.requireNonNullElse(Label.element(label), Element.BYTE);
    if (element == Element.PACKED) {
      to.replace(message);
      return;
    }
    try {
      to.clear();
      to.putSectionHeader(section(element));
      if (element != Element.OBJECT) {
        to.append(message);
      } else if (ObjectCodec.decode(message) instanceof Object[] objects) {
        to.write(objects, 0, objects.length);
      }
      to.commit();
    } catch (BufferException e) {
      throw translate(e);
    }
  }

  private static Type section(Element element) {
    return Objects.requireNonNullElse(element.section(), Type.BYTE);
  }

  private static MpiError translate(BufferException e) {
    return new MpiError(ErrorClass.BUFFER, String.valueOf(e.getMessage()), e);
  }
}
