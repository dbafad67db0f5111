package mpi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.datatype.Types;
import org.jspecify.annotations.Nullable;

/** The fields of a {@link Struct}, and the datatype that they make once it is asked for. */
final class StructFields {
  static final ByteBuffer NO_BYTES = ByteBuffer.allocate(0);

  private record Field(int offset, int length, TypeMap type) {}

  private record Fixed(TypeMap map, Datatype datatype) {}

  private final List<Field> fields = new ArrayList<>();
  private int end;
  private volatile @Nullable Fixed fixed;

  /** Returns the new field's offset. */
  synchronized int add(TypeMap type, int length) {
    if (fixed != null) {
      throw new AssertionError("a field was added to a Struct that is already in use");
    }
    long next = end + Math.multiplyExact(length, type.extent());
    if (length < 0 || next > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a Struct has 0 to 2 GiB, and no room for " + length + " of " + type + " at " + end);
    }
    fields.add(new Field(end, length, type));
    end = (int) next;
    return fields.getLast().offset();
  }

  synchronized void skipTo(int offset) {
    if (offset < end) {
      throw new IllegalArgumentException(
          "the offset " + offset + " lies before the end of the last field, at " + end);
    }
    end = offset;
  }

  synchronized boolean holds(TypeMap type, int offset, int index) {
    for (Field field : fields) {
      if (field.offset() == offset && field.type() == type && index < field.length()) {
        return index >= 0;
      }
    }
    return false;
  }

  Datatype datatype() throws MPIException {
    return fix().datatype();
  }

  int extent() throws MPIException {
    return Math.toIntExact(fix().map().extent());
  }

  /** The layout of a struct that is a field of another, which fixed it. */
  TypeMap map() {
    Fixed known = fixed;
    if (known == null) {
      throw new IllegalArgumentException("this Struct was never added as a field");
    }
    return known.map();
  }

  private Fixed fix() throws MPIException {
    Fixed known = fixed;
    return known != null ? known : Local.get(this::build);
  }

  private synchronized Fixed build() throws MPIException {
    Fixed known = fixed;
    if (known == null) {
      TypeMap map =
          Types.struct(
              fields.stream().mapToLong(Field::length).toArray(),
              fields.stream().mapToLong(Field::offset).toArray(),
              fields.stream().map(Field::type).toArray(TypeMap[]::new));
      known = new Fixed(map, Datatype.ofBytes(map));
      known.datatype().commit();
      fixed = known;
    }
    return known;
  }
}
