package mpi;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.datatype.UserBuffers;
import org.jspecify.annotations.Nullable;

/**
 * Checks the buffer arguments of a call, and gives the base of their memory; {@link #offset} gives
 * the other half. {@link UserBuffers} lists the errors.
 */
final class Buffers {
  private static final UserBuffers RESOLVER = new UserBuffers();

  private Buffers() {}

  static Object readable(@Nullable Object buffer, long count, Datatype type) {
    return RESOLVER.base(buffer, UserBuffers.checkRange(buffer, 0, count, type.committed()), false);
  }

  static Object writable(@Nullable Object buffer, long count, Datatype type) {
    return RESOLVER.base(buffer, UserBuffers.checkRange(buffer, 0, count, type.committed()), true);
  }

  /** For the first {@code n} blocks of a v-collective, at displacements in extents. */
  static Object readable(
      @Nullable Object buffer, int[] counts, int[] displs, int n, Datatype type) {
    return RESOLVER.base(buffer, checkBlocks(buffer, counts, displs, n, type.committed()), false);
  }

  static Object writable(
      @Nullable Object buffer, int[] counts, int[] displs, int n, Datatype type) {
    return RESOLVER.base(buffer, checkBlocks(buffer, counts, displs, n, type.committed()), true);
  }

  /** For the first {@code n} blocks of a w-collective, at displacements in bytes. */
  static Object readable(
      @Nullable Object buffer, int[] counts, int[] displs, int n, Datatype[] types) {
    return RESOLVER.base(buffer, checkBlocks(buffer, counts, displs, n, types), false);
  }

  static Object writable(
      @Nullable Object buffer, int[] counts, int[] displs, int n, Datatype[] types) {
    return RESOLVER.base(buffer, checkBlocks(buffer, counts, displs, n, types), true);
  }

  /** The base of a buffer that will be written, for a caller that keeps within its bounds. */
  static Object base(Object buffer) {
    return RESOLVER.base(buffer, true);
  }

  /** The bytes from the start of a buffer's base to its index 0. */
  static long offset(@Nullable Object buffer, Object base) {
    return UserBuffers.offset(buffer, base);
  }

  /** The same, for the buffer's own {@link #base}. */
  static long offset(Object buffer) {
    return UserBuffers.offset(buffer, RESOLVER.base(buffer, false));
  }

  /** The count that the buffer must hold in a transfer with a rank: none with {@code PROC_NULL}. */
  static long moved(long count, int rank) {
    return rank == MPI.PROC_NULL ? Math.min(count, 0) : count;
  }

  /** Refuses memory that another thread could not copy, as work that outlives a call needs. */
  static void requireShared(Object base) {
    if (UserBuffers.isConfined(base)) {
      throw new IllegalArgumentException(
          "a confined arena's memory serves only in blocking calls; use Arena.ofShared()");
    }
  }

  /** A direct buffer in the machine's byte order, for so many elements of so many bytes each. */
  static ByteBuffer allocate(int capacity, int elementBytes) {
    long bytes = (long) capacity * elementBytes;
    if (capacity < 0) {
      throw new IllegalArgumentException("the capacity " + capacity + " is negative");
    }
    if (bytes > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "%d elements take %d bytes, but a Buffer holds less than 2 GiB; use a MemorySegment"
              .formatted(capacity, bytes));
    }
    return ByteBuffer.allocateDirect((int) bytes).order(ByteOrder.nativeOrder());
  }

  /**
   * The rest of a buffer from an index on. Programs may rely on the side effect that Open MPI's
   * bindings had: the argument is left with that position, and its capacity as the limit.
   */
  @SuppressWarnings("unchecked") // every kind of buffer slices into its own kind
  static <B extends Buffer> B slice(B buffer, int offset) {
    Buffer rest = buffer.clear().position(offset).slice();
    return (B) (rest instanceof ByteBuffer bytes ? bytes.order(ByteOrder.nativeOrder()) : rest);
  }

  private static long checkBlocks(
      @Nullable Object buffer, int[] counts, int[] displs, int n, TypeMap type) {
    requireEntries(counts, "counts", n);
    requireEntries(displs, "displacements", n);
    long lowest = UserBuffers.NO_DATA;
    for (int i = 0; i < n; i++) {
      long first = displs[i] * type.extent();
      boolean overflowed = Math.multiplyHigh(displs[i], type.extent()) != first >> 63;
      lowest =
          Math.min(
              lowest,
              UserBuffers.checkRange(buffer, overflowed ? Long.MAX_VALUE : first, counts[i], type));
    }
    return lowest;
  }

  private static long checkBlocks(
      @Nullable Object buffer, int[] counts, int[] displs, int n, Datatype[] types) {
    requireEntries(counts, "counts", n);
    requireEntries(displs, "displacements", n);
    requireEntries(types, "datatypes", n);
    long lowest = UserBuffers.NO_DATA;
    for (int i = 0; i < n; i++) {
      lowest =
          Math.min(
              lowest, UserBuffers.checkRange(buffer, displs[i], counts[i], types[i].committed()));
    }
    return lowest;
  }

  private static void requireEntries(@Nullable Object array, String what, int ranks) {
    int given = array == null ? 0 : Array.getLength(array);
    if (given < ranks) {
      throw new MpiError(
          ErrorClass.ARG, "there are only " + given + " " + what + " for " + ranks + " ranks");
    }
  }
}
