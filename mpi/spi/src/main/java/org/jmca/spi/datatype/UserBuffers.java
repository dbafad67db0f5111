package org.jmca.spi.datatype;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.ShortBuffer;
import java.util.Objects;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a user passes as a buffer into user memory, and checks it before any byte moves.
 *
 * <p>A buffer is a primitive array, an array of such, a {@link Buffer} or a {@link MemorySegment};
 * null is one of no bytes. A {@code Buffer} runs from index 0 to its capacity, whatever its
 * position, limit and byte order. A slice stands for a pointer, so data may also lie before its
 * index 0, within the memory that it was cut from. A facade keeps one instance, which any thread
 * may use, and which allocates nothing for buffers that it has met since the last garbage
 * collection.
 */
public final class UserBuffers {
  /** What {@link #checkRange} answers where nothing moves, so that any buffer will do. */
  public static final long NO_DATA = Long.MAX_VALUE;

  private static final byte[] NOTHING = new byte[0];
  private static final int VIEWS = 256;

  /** Never started: a segment that it may not touch is confined to another thread. */
  private static final Thread STRANGER = stranger();

  /** A segment keeps its buffer alive, so both are held weakly. */
  private static final class View extends WeakReference<Buffer> {
    final WeakReference<MemorySegment> segment;

    View(Buffer buffer, MemorySegment segment) {
      super(buffer);
      this.segment = new WeakReference<>(segment);
    }
  }

  /** Unsynchronised: losing a race only costs a new view. */
  private final @Nullable View[] views = new View[VIEWS];

  /** Starts with no buffer known. */
  public UserBuffers() {}

  /**
   * The array, {@link Rows} or segment that holds a buffer's bytes.
   *
   * @throws ReadOnlyBufferException for a read-only heap buffer, or a direct one to be written
   * @throws UnsupportedOperationException for a heap buffer that has no array
   * @throws IllegalArgumentException for what is no buffer, or a read-only segment to be written
   * @throws IllegalStateException if the memory's arena is closed
   * @throws WrongThreadException if the memory is confined to another thread
   */
  public Object base(@Nullable Object buffer, boolean written) {
    if (buffer == null) {
      return NOTHING;
    }
    return buffer.getClass().isArray() && ArrayElements.shift(buffer) >= 0
        ? buffer
        : baseOfWrapper(buffer, written);
  }

  /**
   * As {@link #base(Object, boolean)}, for data that starts where {@link #checkRange} has answered.
   */
  public Object base(@Nullable Object buffer, long lowest, boolean written) {
    if (lowest == NO_DATA) {
      return NOTHING;
    }
    Object own = base(buffer, written);
    return lowest < 0 && buffer instanceof Buffer nio && nio.isDirect()
        ? view(DirectSlices.whole(nio))
        : own;
  }

  /** The bytes from the start of a buffer's base to its index 0. */
  public static long offset(@Nullable Object buffer, Object base) {
    return buffer instanceof Buffer nio && base != NOTHING ? offsetOfWrapper(nio, base) : 0;
  }

  private static long offsetOfWrapper(Buffer buffer, Object base) {
    if (!(base instanceof MemorySegment segment)) {
      return (long) buffer.arrayOffset() << shift(buffer);
    }
    boolean isOwn = segment.byteSize() == (long) buffer.capacity() << shift(buffer);
    return isOwn ? 0 : DirectSlices.bytesBefore(buffer);
  }

  /** The bytes in each of a buffer's own elements; 1 for a segment. */
  public static int elementSize(Object buffer) {
    return 1 << shift(buffer);
  }

  /**
   * Checks that {@code count} elements, whose first origin is {@code first} bytes into a buffer,
   * have all their data inside it.
   *
   * @return {@link #NO_DATA}, or a negative number if some data lies before index 0
   * @throws MpiError of class COUNT for a negative count, or BUFFER for data in a null buffer
   * @throws ArrayIndexOutOfBoundsException if data lies outside the buffer
   */
  public static long checkRange(@Nullable Object buffer, long first, long count, TypeMap type) {
    return first == 0 && count > 0 && plainBytes(buffer, count, type, false) > 0
        ? 0
        : checkAnyRange(buffer, first, count, type);
  }

  /**
   * The length of so many elements, if they have no gaps and fit into a buffer that is {@linkplain
   * Memory#plainSize plain}. Otherwise it is -1, and only the other methods can say what is wrong,
   * if anything is.
   */
  public static int plainBytes(@Nullable Object buffer, long count, TypeMap type, boolean written) {
    long size = type.size();
    long bytes = count * size;
    return type.isContiguous()
            && ((count | size | bytes) >>> 31) == 0
            && bytes <= Memory.plainSize(buffer, written)
        ? (int) bytes
        : -1;
  }

  private static long checkAnyRange(@Nullable Object buffer, long first, long count, TypeMap type) {
    if (count < 0) {
      throw new MpiError(ErrorClass.COUNT, "the count " + count + " is negative");
    }
    if (count == 0 || type.size() == 0) {
      return NO_DATA;
    }
    if (buffer == null) {
      throw new MpiError(ErrorClass.BUFFER, "the buffer is null, but the count is " + count);
    }
    int shift = shift(buffer);
    long length = length(buffer);
    long start;
    long end;
    try {
      long _ = Math.multiplyExact(count, type.size());
      start = Math.addExact(first, type.spanStart(count));
      end = Math.addExact(start, type.span(count));
    } catch (ArithmeticException beyondAnyBuffer) {
      start = first;
      end = Long.MAX_VALUE;
    }
    if (start < 0 && start < -bytesBefore(buffer)) {
      throw outside(buffer, count, type, start, end);
    }
    if (end > length << shift) {
      throw outside(buffer, count, type, 0, end);
    }
    return start;
  }

  /** How much of the memory that a slice was cut from lies before it. */
  private static long bytesBefore(Object buffer) {
    if (!(buffer instanceof Buffer nio)) {
      return 0;
    }
    return nio.isDirect() ? DirectSlices.bytesBefore(nio) : (long) nio.arrayOffset() << shift(nio);
  }

  /** Whether only one thread may touch this user memory. */
  public static boolean isConfined(Object base) {
    return base instanceof MemorySegment segment && !segment.isAccessibleBy(STRANGER);
  }

  private Object baseOfWrapper(Object buffer, boolean written) {
    if (buffer instanceof Buffer nio) {
      if (!nio.isDirect()) {
        return nio.array();
      }
      if (written && nio.isReadOnly()) {
        throw new ReadOnlyBufferException();
      }
      return accessible(view(nio));
    }
    if (Rows.emptyRowOf(buffer) != null) {
      return Rows.of((Object[]) buffer, written);
    }
    if (!(buffer instanceof MemorySegment segment)) {
      throw noBuffer(buffer);
    }
    if (written && segment.isReadOnly()) {
      throw new IllegalArgumentException("cannot receive into a read-only segment");
    }
    return accessible(segment);
  }

  private static MemorySegment accessible(MemorySegment segment) {
    if (!segment.scope().isAlive()) {
      throw new IllegalStateException("the buffer's arena is closed");
    }
    if (!segment.isAccessibleBy(Thread.currentThread())) {
      throw new WrongThreadException("the buffer's arena is confined to another thread");
    }
    return segment;
  }

  /** Each buffer has two slots, so that a call's two buffers cannot keep evicting each other. */
  private MemorySegment view(Buffer buffer) {
    int slot = System.identityHashCode(buffer) & (VIEWS - 2);
    for (int i = slot; i < slot + 2; i++) {
      View view = views[i];
      MemorySegment known = view != null && view.refersTo(buffer) ? view.segment.get() : null;
      if (known != null) {
        return known;
      }
    }
    MemorySegment segment = DirectSlices.memoryOf(buffer);
    views[slot + 1] = views[slot];
    views[slot] = new View(buffer, segment);
    return segment;
  }

  private static int shift(Object buffer) {
    if (buffer instanceof Buffer nio) {
      return shift(nio);
    }
    int shift =
        buffer instanceof MemorySegment
            ? 0
            : ArrayElements.shift(Objects.requireNonNullElse(Rows.emptyRowOf(buffer), buffer));
    if (shift < 0) {
      throw noBuffer(buffer);
    }
    return shift;
  }

  static int shift(Buffer buffer) {
    if (buffer instanceof DoubleBuffer || buffer instanceof LongBuffer) {
      return 3;
    }
    if (buffer instanceof ByteBuffer) {
      return 0;
    }
    return buffer instanceof ShortBuffer || buffer instanceof CharBuffer ? 1 : 2;
  }

  /** The number of a buffer's own elements. Those of a segment are bytes. */
  public static long length(Object buffer) {
    int _ = shift(buffer); // It refuses what is no buffer.
    if (buffer instanceof Object[] rows) {
      return Rows.length(rows);
    }
    if (buffer.getClass().isArray()) {
      return Array.getLength(buffer);
    }
    return buffer instanceof Buffer nio ? nio.capacity() : ((MemorySegment) buffer).byteSize();
  }

  private static RuntimeException outside(
      Object buffer, long count, TypeMap type, long start, long end) {
    int size = elementSize(buffer);
    String needs =
        start < 0
            ? "reaches back to index " + Math.floorDiv(start, size)
            : "needs a length of "
                + (end == Long.MAX_VALUE ? "over 2^60" : Long.toString(Math.ceilDiv(end, size)));
    return new ArrayIndexOutOfBoundsException(
        "count %d of %s %s, but the buffer has %d elements of %d byte%s"
            .formatted(count, type, needs, length(buffer), size, size == 1 ? "" : "s"));
  }

  private static IllegalArgumentException noBuffer(Object buffer) {
    return new IllegalArgumentException(
        "a buffer is an array of primitives or of such arrays, a java.nio.Buffer or a MemorySegment,"
            + " not a "
            + buffer.getClass().getTypeName());
  }

  private static Thread stranger() {
    Thread thread = new Thread(null, null, "jmca-stranger", 0, false);
    thread.setContextClassLoader(null);
    return thread;
  }
}
