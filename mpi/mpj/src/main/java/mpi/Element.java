package mpi;

import mpjbuf.Type;
import org.jmca.spi.datatype.TypeMap;
import org.jspecify.annotations.Nullable;

/** What an array holds. The order is that of MPJ Express's type codes. */
enum Element {
  NULL(void.class, TypeMap.BYTE),
  BYTE(byte.class, TypeMap.SIGNED_BYTE),
  CHAR(char.class, TypeMap.CHAR),
  SHORT(short.class, TypeMap.SHORT),
  BOOLEAN(boolean.class, TypeMap.BOOLEAN),
  INT(int.class, TypeMap.INT),
  LONG(long.class, TypeMap.LONG),
  FLOAT(float.class, TypeMap.FLOAT),
  DOUBLE(double.class, TypeMap.DOUBLE),
  PACKED(byte.class, TypeMap.PACKED),
  LB(void.class, TypeMap.BYTE),
  UB(void.class, TypeMap.BYTE),
  /** In a type map, one byte stands for one reference. */
  OBJECT(Object.class, TypeMap.BYTE),
  /** Of a Struct that holds no data. */
  NONE(void.class, TypeMap.BYTE);

  final Class<?> component;

  @SuppressWarnings("ImmutableEnumChecker") // A TypeMap is immutable.
  final TypeMap map;

  final int bytes;
  private final @Nullable Class<?> array;

  Element(Class<?> component, TypeMap map) {
    this.component = component;
    this.map = map;
    this.bytes = (int) map.size();
    this.array = component == void.class ? null : component.arrayType();
  }

  boolean isHeldBy(Object buffer) {
    return buffer.getClass() == array || (this == OBJECT && buffer instanceof Object[]);
  }

  boolean isMarker() {
    return this == LB || this == UB || this == NONE;
  }

  /** The type of a section of such elements, if an {@link mpjbuf.Buffer} has one. */
  @Nullable Type section() {
    return this == OBJECT
        ? Type.OBJECT
        : this == PACKED || component == void.class ? null : Type.getType(ordinal() - 1);
  }

  static Element of(Type section) {
    int code = section.getCode();
    int object = Type.OBJECT.getCode();
    return code == object ? OBJECT : values()[code > object ? code - object : code + 1];
  }

  /** The pair of a value and an index that MINLOC and MAXLOC take, if there is one. */
  @Nullable TypeMap pair() {
    return switch (this) {
      case SHORT -> TypeMap.SHORT2;
      case INT -> TypeMap.INT2;
      case LONG -> TypeMap.LONG2;
      case FLOAT -> TypeMap.FLOAT2;
      case DOUBLE -> TypeMap.DOUBLE2;
      default -> null;
    };
  }
}
