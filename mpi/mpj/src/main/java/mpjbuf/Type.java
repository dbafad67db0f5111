package mpjbuf;

import java.util.List;
import org.jmca.spi.datatype.TypeMap;

/** The type of a section's elements. A dynamic type is stored as its plain one is. */
public final class Type {
  public static final Type UNDEFINED = new Type(17, void.class, TypeMap.BYTE);
  public static final Type BYTE = new Type(0, byte.class, TypeMap.BYTE);
  public static final Type CHAR = new Type(1, char.class, TypeMap.CHAR);
  public static final Type SHORT = new Type(2, short.class, TypeMap.SHORT);
  public static final Type BOOLEAN = new Type(3, boolean.class, TypeMap.BOOLEAN);
  public static final Type INT = new Type(4, int.class, TypeMap.INT);
  public static final Type LONG = new Type(5, long.class, TypeMap.LONG);
  public static final Type FLOAT = new Type(6, float.class, TypeMap.FLOAT);
  public static final Type DOUBLE = new Type(7, double.class, TypeMap.DOUBLE);
  public static final Type OBJECT = new Type(8, Object.class, TypeMap.BYTE);
  public static final Type BYTE_DYNAMIC = BYTE.dynamic();
  public static final Type CHAR_DYNAMIC = CHAR.dynamic();
  public static final Type SHORT_DYNAMIC = SHORT.dynamic();
  public static final Type BOOLEAN_DYNAMIC = BOOLEAN.dynamic();
  public static final Type INT_DYNAMIC = INT.dynamic();
  public static final Type LONG_DYNAMIC = LONG.dynamic();
  public static final Type FLOAT_DYNAMIC = FLOAT.dynamic();
  public static final Type DOUBLE_DYNAMIC = DOUBLE.dynamic();

  private static final List<Type> BY_CODE =
      List.of(
          BYTE,
          CHAR,
          SHORT,
          BOOLEAN,
          INT,
          LONG,
          FLOAT,
          DOUBLE,
          OBJECT,
          BYTE_DYNAMIC,
          CHAR_DYNAMIC,
          SHORT_DYNAMIC,
          BOOLEAN_DYNAMIC,
          INT_DYNAMIC,
          LONG_DYNAMIC,
          FLOAT_DYNAMIC,
          DOUBLE_DYNAMIC);

  final Class<?> component;
  final TypeMap map;
  private final int code;

  private Type(int code, Class<?> component, TypeMap map) {
    this.code = code;
    this.component = component;
    this.map = map;
  }

  public int getCode() {
    return code;
  }

  /** The type with a code, or {@link #UNDEFINED}. */
  public static Type getType(int code) {
    return code >= 0 && code < BY_CODE.size() ? BY_CODE.get(code) : UNDEFINED;
  }

  @Override
  public String toString() {
    return component.getSimpleName();
  }

  private Type dynamic() {
    return new Type(OBJECT.code + 1 + code, component, map);
  }
}
