package org.jmca.spi.datatype;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable datatype: which bytes around an origin hold data, and of what kinds. */
public final class TypeMap {
  /** A byte that reduces as an unsigned number. */
  public static final TypeMap BYTE = value(Primitive.BYTE);

  public static final TypeMap SIGNED_BYTE = value(Primitive.SIGNED_BYTE);
  public static final TypeMap PACKED = value(Primitive.PACKED);
  public static final TypeMap BOOLEAN = value(Primitive.BOOLEAN);
  public static final TypeMap CHAR = value(Primitive.CHAR);
  public static final TypeMap SHORT = value(Primitive.SHORT);
  public static final TypeMap INT = value(Primitive.INT);
  public static final TypeMap LONG = value(Primitive.LONG);
  public static final TypeMap FLOAT = value(Primitive.FLOAT);
  public static final TypeMap DOUBLE = value(Primitive.DOUBLE);
  public static final TypeMap FLOAT_COMPLEX = value(Primitive.FLOAT_COMPLEX);
  public static final TypeMap DOUBLE_COMPLEX = value(Primitive.DOUBLE_COMPLEX);

  // A value and its index, for MINLOC and MAXLOC, laid out as C lays out such a struct.
  public static final TypeMap SHORT_INT = pair("SHORT_INT", SHORT, INT);
  public static final TypeMap LONG_INT = pair("LONG_INT", LONG, INT);
  public static final TypeMap FLOAT_INT = pair("FLOAT_INT", FLOAT, INT);
  public static final TypeMap DOUBLE_INT = pair("DOUBLE_INT", DOUBLE, INT);
  public static final TypeMap SHORT2 = pair("SHORT2", SHORT, SHORT);
  public static final TypeMap INT2 = pair("INT2", INT, INT);
  public static final TypeMap LONG2 = pair("LONG2", LONG, LONG);
  public static final TypeMap FLOAT2 = pair("FLOAT2", FLOAT, FLOAT);
  public static final TypeMap DOUBLE2 = pair("DOUBLE2", DOUBLE, DOUBLE);

  /** Every predefined type. The order is part of the encoding: only append. */
  static final List<TypeMap> PREDEFINED =
      List.of(
          BYTE,
          SIGNED_BYTE,
          PACKED,
          BOOLEAN,
          CHAR,
          SHORT,
          INT,
          LONG,
          FLOAT,
          DOUBLE,
          FLOAT_COMPLEX,
          DOUBLE_COMPLEX,
          SHORT_INT,
          LONG_INT,
          FLOAT_INT,
          DOUBLE_INT,
          SHORT2,
          INT2,
          LONG2,
          FLOAT2,
          DOUBLE2);

  /** Receives the runs of data bytes in a range of the packed stream, in order. */
  @FunctionalInterface
  public interface RunVisitor {
    /** The offset counts bytes from the first element's origin. Runs may touch. */
    void run(long offset, long bytes);
  }

  final Recipe recipe;
  final Plan plan;
  final Signature signature;
  final int alignment;
  final boolean resized;

  private final @Nullable String name;
  private final @Nullable TypeMap element;
  private final @Nullable Primitive primitive;
  private final long size;
  private final long lb;
  private final long extent;
  private final long trueLb;
  private final long trueExtent;
  private final boolean contiguous;

  TypeMap(Recipe recipe) {
    this(recipe, null);
  }

  private TypeMap(Recipe recipe, @Nullable String name) {
    Layout layout = new Layout(recipe);
    this.recipe = recipe;
    this.name = name;
    this.plan = layout.plan;
    this.signature = layout.signature;
    this.alignment = layout.alignment;
    this.resized = layout.resized;
    this.element = name == null ? layout.element : this;
    this.size = layout.size;
    this.lb = layout.lb;
    this.extent = layout.ub - layout.lb;
    this.trueLb = layout.trueLb;
    this.trueExtent = layout.trueUb - layout.trueLb;
    this.contiguous =
        size == extent && trueLb == 0 && (size == 0 || (plan.steps.length == 1 && plan.isFields));
    if (recipe instanceof Recipe.Value(Primitive kind)) {
      this.primitive = kind;
    } else {
      this.primitive = layout.element == null ? null : layout.element.primitive;
    }
  }

  private static TypeMap value(Primitive kind) {
    return new TypeMap(new Recipe.Value(kind), kind.name());
  }

  private static TypeMap pair(String name, TypeMap value, TypeMap index) {
    long[] displacements = {0, Math.max(value.size, index.size)};
    return new TypeMap(
        new Recipe.Blocks(new long[] {1, 1}, displacements, new TypeMap[] {value, index}), name);
  }

  /** The data bytes in one element. */
  public long size() {
    return size;
  }

  /** The bytes from one element's origin to the next one's. A resize can make it 0 or negative. */
  public long extent() {
    return extent;
  }

  /** The lower bound, in bytes from the origin. */
  public long lb() {
    return lb;
  }

  /** The offset of an element's lowest data byte. */
  public long trueLb() {
    return trueLb;
  }

  /** The bytes from an element's lowest data byte to the end of its highest. */
  public long trueExtent() {
    return trueExtent;
  }

  /** Whether memory, from the first origin on, is the packed stream itself. */
  public boolean isContiguous() {
    return contiguous;
  }

  /** Whether each byte of the packed stream, of any length, lies beyond the one before it. */
  public boolean ascends() {
    return plan.ascends && extent >= trueExtent;
  }

  /** Whether this is one of the constants of this class. */
  public boolean isPredefined() {
    return name != null;
  }

  /** The one predefined type that this is, or is wholly built from; null if mixed or empty. */
  public @Nullable TypeMap element() {
    return element;
  }

  /** The kind of every value in {@link #element()}; null if there is none, or it has two. */
  public @Nullable Primitive primitive() {
    return primitive;
  }

  /**
   * The offset of the lowest data byte of {@code count} elements; 0 if they hold none.
   *
   * @throws ArithmeticException if it is beyond a long
   */
  public long spanStart(long count) {
    if (count == 0 || size == 0) {
      return 0;
    }
    return extent >= 0 ? trueLb : Math.addExact(trueLb, Math.multiplyExact(count - 1, extent));
  }

  /**
   * The bytes from the lowest data byte of {@code count} elements to the end of the highest. A
   * scratch buffer of this many bytes holds them at the offset {@code -spanStart(count)}.
   *
   * @throws ArithmeticException if it is beyond a long
   */
  public long span(long count) {
    if (count == 0 || size == 0) {
      return 0;
    }
    return Math.addExact(trueExtent, Math.multiplyExact(count - 1, Math.abs(extent)));
  }

  /** Copies {@code bytes} of the packed stream, from {@code position} on, to a segment. */
  public void pack(
      Object base, long offset, long position, MemorySegment to, long toOffset, int bytes) {
    if (contiguous) {
      Memory.toSegment(base, offset + position, to, toOffset, bytes);
    } else {
      Walk.PACK.over(this, base, offset, position, to, toOffset, bytes);
    }
  }

  /** The same, to a module's memory. */
  public void pack(Object base, long offset, long position, ModuleMemory to, long at, int bytes) {
    if (contiguous) {
      to.put(at, base, offset + position, bytes);
    } else {
      Walk.PACK.over(this, base, offset, position, to, at, bytes);
    }
  }

  /** The same as the other {@code unpack}, from a module's memory. */
  public void unpack(
      Object base, long offset, long position, ModuleMemory from, long at, int bytes) {
    if (contiguous) {
      from.get(at, base, offset + position, bytes);
    } else {
      Walk.UNPACK.over(this, base, offset, position, from, at, bytes);
    }
  }

  /** Stores {@code bytes} of the packed stream, from {@code position} on. Gaps stay untouched. */
  public void unpack(
      Object base, long offset, long position, MemorySegment from, long fromOffset, int bytes) {
    if (contiguous) {
      Memory.fromSegment(from, fromOffset, base, offset + position, bytes);
    } else {
      Walk.UNPACK.over(this, base, offset, position, from, fromOffset, bytes);
    }
  }

  /**
   * Copies the first {@code bytes} of one packed stream into another layout, as a message would.
   * The two places are the same or do not overlap. With {@link #BYTE} on one side, this packs into
   * or unpacks from any user memory.
   */
  public static void copy(
      Object from,
      long fromOffset,
      TypeMap fromType,
      Object to,
      long toOffset,
      TypeMap toType,
      long bytes) {
    if (fromType.contiguous && toType.contiguous) {
      Memory.copy(from, fromOffset, to, toOffset, bytes);
    } else if (toType.contiguous) {
      Walk.PACK.over(fromType, from, fromOffset, 0, to, toOffset, bytes);
    } else if (fromType.contiguous) {
      Walk.UNPACK.over(toType, to, toOffset, 0, from, fromOffset, bytes);
    } else {
      MemorySegment staging = Staging.segment();
      for (long done = 0; done < bytes; done += Staging.BYTES) {
        int piece = (int) Math.min(Staging.BYTES, bytes - done);
        fromType.pack(from, fromOffset, done, staging, 0, piece);
        toType.unpack(to, toOffset, done, staging, 0, piece);
      }
    }
  }

  /** Reports where {@code bytes} of the packed stream lie, from {@code position} on. */
  public void forEachRun(long position, long bytes, RunVisitor visitor) {
    if (!contiguous) {
      Walk.VISIT.over(this, visitor, 0, position, visitor, 0, bytes);
    } else if (bytes > 0) {
      visitor.run(position, bytes);
    }
  }

  /** The whole elements in so many packed bytes, or -1 if the last is partial. */
  public long count(long bytes) {
    if (size == 0) {
      return bytes == 0 ? 0 : -1;
    }
    return bytes % size == 0 ? bytes / size : -1;
  }

  /** The primitive values in so many packed bytes, or -1 if the last is partial. */
  public long elements(long bytes) {
    return Signatures.values(this, bytes);
  }

  /** Such as {@code INT}, or {@code a derived type of 24 bytes of DOUBLE}. */
  @Override
  public String toString() {
    if (name != null) {
      return name;
    }
    return "a derived type of " + size + " bytes" + (element == null ? "" : " of " + element);
  }
}
