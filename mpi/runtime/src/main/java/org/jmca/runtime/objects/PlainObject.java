package org.jmca.runtime.objects;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.reflect.Array;
import java.util.List;
import org.jmca.spi.datatype.FreshArrays;
import org.jspecify.annotations.Nullable;

/**
 * A primitive array or a string, which travels as its elements alone.
 *
 * @param signature says which, beside the message or ahead of the elements
 * @param elements a primitive array
 */
public record PlainObject(long signature, Object elements) {
  /** In neither byte order does it begin as Java's serialisation does. */
  private static final long MARK = 0x014A_4D43_4100_0000L;

  private static final List<Class<?>> ELEMENTS =
      List.of(
          byte.class,
          boolean.class,
          char.class,
          short.class,
          int.class,
          float.class,
          long.class,
          double.class,
          byte.class,
          char.class);
  private static final int[] WIDTHS = {1, 1, 2, 2, 4, 4, 8, 8, 1, 2};
  private static final int LATIN_STRING = 8;
  private static final int WIDE_STRING = 9;

  /** Null for any other object. An array is not copied. */
  public static @Nullable PlainObject of(@Nullable Object value) {
    if (value instanceof String text) {
      byte[] latin = text.getBytes(ISO_8859_1);
      return new String(latin, ISO_8859_1).equals(text)
          ? new PlainObject(MARK + LATIN_STRING, latin)
          : new PlainObject(MARK + WIDE_STRING, text.toCharArray());
    }
    if (value == null || !value.getClass().isArray() || value instanceof Object[]) {
      return null;
    }
    return new PlainObject(MARK + ELEMENTS.indexOf(value.getClass().getComponentType()), value);
  }

  /** Room for the elements of such an object, or null if these are not one's. */
  public static @Nullable Object allocate(long bytes, long signature) {
    int kind = (int) (signature - MARK);
    return isPlain(signature) && bytes % WIDTHS[kind] == 0
        ? FreshArrays.of(ELEMENTS.get(kind), Math.toIntExact(bytes / WIDTHS[kind]))
        : null;
  }

  static boolean isPlain(long signature) {
    return signature >= MARK && signature < MARK + WIDTHS.length;
  }

  /** The same, in elements that later changes to the object do not reach. */
  public PlainObject copy() {
    int length = Array.getLength(elements);
    Object copy = FreshArrays.of(elements.getClass().getComponentType(), length);
    System.arraycopy(elements, 0, copy, 0, length);
    return new PlainObject(signature, copy);
  }

  Object value() {
    return switch ((int) (signature - MARK)) {
      case LATIN_STRING -> new String((byte[]) elements, ISO_8859_1);
      case WIDE_STRING -> new String((char[]) elements);
      default -> elements;
    };
  }
}
