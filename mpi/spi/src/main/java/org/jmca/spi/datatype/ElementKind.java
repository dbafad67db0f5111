package org.jmca.spi.datatype;

import java.nio.Buffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/** What the program sees in a buffer. Computing with it as anything else gives nonsense. */
@SuppressWarnings("IfChainToSwitch") // a pattern switch costs start-up time and inlines badly
public enum ElementKind {
  /** Bytes and segments, which may hold anything. */
  UNTYPED("bytes", 1),
  BOOLEAN("booleans", 1),
  CHAR("chars", 2),
  SHORT("shorts", 2),
  INT("ints", 4),
  LONG("longs", 8),
  FLOAT("floats", 4),
  DOUBLE("doubles", 8),
  /** The numbers of a typed {@link Buffer} whose byte order is not the machine's. */
  SWAPPED("numbers that are not in the machine's byte order", 0);

  private final String contents;
  private final int width;

  ElementKind(String contents, int width) {
    this.contents = contents;
    this.width = width;
  }

  /** The kind of what a user passes as a buffer. */
  public static ElementKind of(@Nullable Object buffer) {
    if (buffer instanceof double[]) {
      return DOUBLE;
    } else if (buffer instanceof int[]) {
      return INT;
    } else if (buffer instanceof long[]) {
      return LONG;
    } else if (buffer instanceof float[]) {
      return FLOAT;
    } else if (buffer instanceof Buffer nio) {
      return ofWrapper(nio);
    } else if (buffer instanceof short[]) {
      return SHORT;
    } else if (buffer instanceof Object[]) {
      return of(Rows.emptyRowOf(buffer));
    }
    return buffer instanceof char[] ? CHAR : buffer instanceof boolean[] ? BOOLEAN : UNTYPED;
  }

  /** The kind whose elements are the type's values; {@link #UNTYPED} for bytes or a mixture. */
  public static ElementKind ofValues(TypeMap type) {
    Primitive kind = type.primitive();
    if (kind == null) {
      return UNTYPED;
    }
    return switch (kind) {
      case BYTE, SIGNED_BYTE, PACKED -> UNTYPED;
      case BOOLEAN -> BOOLEAN;
      case CHAR -> CHAR;
      case SHORT -> SHORT;
      case INT -> INT;
      case LONG -> LONG;
      case FLOAT, FLOAT_COMPLEX -> FLOAT;
      case DOUBLE, DOUBLE_COMPLEX -> DOUBLE;
    };
  }

  private static ElementKind ofWrapper(Buffer buffer) {
    if (buffer instanceof DoubleBuffer values) {
      return DOUBLE.in(values.order());
    } else if (buffer instanceof IntBuffer values) {
      return INT.in(values.order());
    } else if (buffer instanceof LongBuffer values) {
      return LONG.in(values.order());
    } else if (buffer instanceof FloatBuffer values) {
      return FLOAT.in(values.order());
    } else if (buffer instanceof ShortBuffer values) {
      return SHORT.in(values.order());
    }
    return buffer instanceof CharBuffer values ? CHAR.in(values.order()) : UNTYPED;
  }

  private ElementKind in(ByteOrder order) {
    return order == ByteOrder.nativeOrder() ? this : SWAPPED;
  }

  /** Whether the type's values are this memory's own. A type of bytes suits any memory. */
  public boolean holds(TypeMap type) {
    ElementKind own = ofValues(type);
    return this == UNTYPED || this == own || (own == UNTYPED && type.primitive() != null);
  }

  /** Whether work on the bits of the type's values, each bit alone, treats whole elements. */
  public boolean holdsBitsOf(TypeMap type) {
    Primitive kind = type.primitive();
    return holds(type) || (kind != null && kind.width() == width);
  }

  /** Such as {@code longs}. */
  @Override
  public String toString() {
    return contents;
  }
}
