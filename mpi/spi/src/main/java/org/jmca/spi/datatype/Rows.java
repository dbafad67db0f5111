package org.jmca.spi.datatype;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * An array of primitive arrays, of any depth and of any lengths, as one piece of user memory. Its
 * bytes are those of its rows in order, and stay where they are.
 */
public final class Rows {
  /** The high byte of a {@link #shapeOf shape}, which no other signature has. */
  private static final long SHAPE = 2L << 56;

  private static final long MIXER = 0x9E3779B97F4A7C15L;

  // The empty ones are left out. The last start is the end.
  private final Object[] rows;
  private final long[] starts;

  private Rows(List<Object> found) {
    rows = found.toArray();
    starts = new long[rows.length + 1];
    for (int row = 0; row < rows.length; row++) {
      starts[row + 1] = starts[row] + Memory.byteSize(rows[row]);
    }
  }

  /** A row of no elements if the object is an array of primitive arrays, and else null. */
  public static @Nullable Object emptyRowOf(@Nullable Object buffer) {
    if (!(buffer instanceof Object[])) {
      return null;
    }
    Class<?> element = buffer.getClass();
    while (element.isArray()) {
      element = element.getComponentType();
    }
    return element.isPrimitive() ? Array.newInstance(element, 0) : null;
  }

  /** Whether two pieces of user memory, of which one is rows, have an array in common. */
  public static boolean shareAnArray(Object one, Object other) {
    if (!(one instanceof Rows) && !(other instanceof Rows)) {
      return false;
    }
    Set<Object> arrays = Collections.newSetFromMap(new IdentityHashMap<>());
    arrays.addAll(arraysOf(one));
    return arraysOf(other).stream().anyMatch(arrays::contains);
  }

  /**
   * The signature of a message with so many bytes of this memory: a hash of where its rows end. It
   * is 0 for memory with no rows.
   */
  public static long shapeOf(Object base, long bytes, TypeMap type) {
    if (!(base instanceof Rows memory) || !type.isContiguous()) {
      return 0;
    }
    long hash = 0;
    for (int row = 1; row < memory.rows.length && memory.starts[row] < bytes; row++) {
      hash = (Long.rotateLeft(hash, 29) + memory.starts[row]) * MIXER;
    }
    return SHAPE | hash >>> Byte.SIZE;
  }

  /** Whether a message comes from rows that end elsewhere than those of this memory. */
  public static boolean differInShape(long signature, Object base, long bytes, TypeMap type) {
    long own = signature >>> 56 == SHAPE >>> 56 ? shapeOf(base, bytes, type) : 0;
    return own != 0 && own != signature;
  }

  /** What stands for this memory from call to call, as each has a {@code Rows} of its own. */
  public Object firstRow() {
    return rows.length == 0 ? this : rows[0];
  }

  static Rows of(Object[] array, boolean written) {
    List<Object> found = new ArrayList<>();
    long _ = collect(array, array, found::add);
    for (int row = 1; written && row < found.size(); row++) {
      if (found.get(row) == found.get(row - 1)) {
        throw new MpiError(
            ErrorClass.BUFFER,
            "rows %d and %d of the %s are one array, so each would overwrite the other"
                .formatted(row - 1, row, array.getClass().getTypeName()));
      }
    }
    return new Rows(found);
  }

  /** The number of primitive elements. */
  static long length(Object[] array) {
    return collect(array, array, _ -> {});
  }

  long byteSize() {
    return starts[rows.length];
  }

  void copyTo(long offset, Object to, long toOffset, long bytes) {
    int row = bytes == 0 ? 0 : rowAt(offset, bytes);
    for (long done = 0; done < bytes; row++) {
      long piece = Math.min(bytes - done, starts[row + 1] - offset - done);
      Memory.copy(rows[row], offset + done - starts[row], to, toOffset + done, piece);
      done += piece;
    }
  }

  void copyFrom(Object from, long fromOffset, long offset, long bytes) {
    int row = bytes == 0 ? 0 : rowAt(offset, bytes);
    for (long done = 0; done < bytes; row++) {
      long piece = Math.min(bytes - done, starts[row + 1] - offset - done);
      Memory.copy(from, fromOffset + done, rows[row], offset + done - starts[row], piece);
      done += piece;
    }
  }

  byte getByte(long offset) {
    int row = rowAt(offset, 1);
    return Memory.getByte(rows[row], offset - starts[row]);
  }

  void putByte(long offset, byte value) {
    int row = rowAt(offset, 1);
    Memory.putByte(rows[row], offset - starts[row], value);
  }

  private int rowAt(long offset, long bytes) {
    int found = Arrays.binarySearch(starts, Objects.checkFromIndexSize(offset, bytes, byteSize()));
    return found >= 0 ? found : -found - 2;
  }

  private static List<Object> arraysOf(Object base) {
    return base instanceof Rows memory ? Arrays.asList(memory.rows) : List.of(base);
  }

  private static long collect(Object[] whole, Object[] part, Consumer<Object> found) {
    long elements = 0;
    for (Object row : part) {
      if (row == null) {
        throw new MpiError(
            ErrorClass.BUFFER,
            "row %s of the %s is null"
                .formatted(pathToNull(whole), whole.getClass().getTypeName()));
      } else if (row instanceof Object[] deeper) {
        elements += collect(whole, deeper, found);
      } else if (Array.getLength(row) > 0) {
        elements += Array.getLength(row);
        found.accept(row);
      }
    }
    return elements;
  }

  /** Such as {@code [2][0]}, or empty if there is none. */
  private static String pathToNull(Object[] array) {
    for (int index = 0; index < array.length; index++) {
      String rest = array[index] instanceof Object[] deeper ? pathToNull(deeper) : "";
      if (array[index] == null || !rest.isEmpty()) {
        return "[" + index + "]" + rest;
      }
    }
    return "";
  }
}
