package mpi;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.ElementKind;
import org.jmca.spi.datatype.Primitive;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.datatype.Types;
import org.jmca.spi.datatype.UserBuffers;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * Says where the data of one element lies in a buffer, and of what kinds it is.
 *
 * <p>Sizes, bounds and extents are reported in <b>base elements</b>: those of the predefined type
 * that a type was built from. A complex type's base is its real type; that of a pair type or a
 * struct is the byte. The division truncates, and a result beyond an int is {@code MPI.UNDEFINED}.
 *
 * <p>A derived type must be {@linkplain #commit committed} before data moves with it. Errors go to
 * the handler of {@code MPI.COMM_WORLD}. In every method, a type that is null or freed is {@code
 * ERR_TYPE}; in every constructor, bounds beyond 2^60 bytes are {@code ERR_ARG}.
 */
public final class Datatype implements Freeable, Cloneable {
  private static final Keyvals<Datatype> KEYVALS = new Keyvals<>("datatype");

  private final Primitive base;
  private final boolean predefined;
  private final Attributes<Datatype> attributes = new Attributes<>(KEYVALS);
  private final int operations;
  private final ElementKind holder;
  private volatile String name;

  /** Null once freed. Calls in flight hold the map itself, which is immutable. */
  private @Nullable TypeMap map;

  private boolean committed;

  private Datatype(@Nullable TypeMap map, Primitive base, boolean predefined, String name) {
    this.map = map;
    this.base = base;
    this.predefined = predefined;
    this.committed = predefined;
    this.name = name;
    int defined = 0;
    ElementKind typed = ElementKind.UNTYPED;
    if (predefined && map != null) {
      for (Predefined op : Predefined.values()) {
        defined |= op.isCommutative() && op.isDefinedOn(map) ? 1 << op.ordinal() : 0;
      }
      typed = ElementKind.ofValues(map);
    }
    this.operations = defined;
    this.holder = typed;
  }

  static Datatype predefined(TypeMap map) {
    Primitive kind = map.primitive();
    if (kind == null || map == TypeMap.INT2) {
      return new Datatype(map, Primitive.BYTE, true, kind == null ? "MPI_" + map : "MPI_2INT");
    }
    Primitive base =
        switch (kind) {
          case FLOAT_COMPLEX -> Primitive.FLOAT;
          case DOUBLE_COMPLEX -> Primitive.DOUBLE;
          default -> kind;
        };
    String nameInC =
        switch (kind) {
          case BYTE, BOOLEAN, CHAR -> "UINT" + kind.size() * Byte.SIZE + "_T";
          case SIGNED_BYTE, SHORT, INT, LONG -> "INT" + kind.size() * Byte.SIZE + "_T";
          case FLOAT_COMPLEX -> "C_COMPLEX";
          case DOUBLE_COMPLEX -> "C_DOUBLE_COMPLEX";
          case PACKED, FLOAT, DOUBLE -> kind.name();
        };
    return new Datatype(map, base, true, "MPI_" + nameInC);
  }

  /** An uncommitted type whose base element is the byte. */
  static Datatype ofBytes(TypeMap map) {
    return new Datatype(map, Primitive.BYTE, false, "");
  }

  static Datatype none() {
    return new Datatype(null, Primitive.BYTE, true, "MPI_DATATYPE_NULL");
  }

  /**
   * Makes a type of {@code count} consecutive elements.
   *
   * @throws MPIException {@code ERR_COUNT} if the count is negative
   */
  public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
    return createContiguous((long) count, oldType);
  }

  /** As {@link #createContiguous(int, Datatype)}, for any count. */
  public static Datatype createContiguous(long count, Datatype oldType) throws MPIException {
    return oldType.derive(old -> Types.contiguous(count, old));
  }

  /**
   * Makes a type of {@code count} blocks of {@code blockLength} elements.
   *
   * @param stride from one block's start to the next, in extents of the old type; may be negative
   * @throws MPIException {@code ERR_COUNT} for a negative count, {@code ERR_ARG} for such a length
   */
  public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return oldType.derive(old -> Types.vector(count, blockLength, stride, old));
  }

  /** As {@link #createVector}, with the stride in bytes. */
  public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return createHVector((long) count, blockLength, stride, oldType);
  }

  /** As {@link #createVector}, for any counts and with the stride in bytes. */
  public static Datatype createHVector(long count, long blockLength, long stride, Datatype oldType)
      throws MPIException {
    return oldType.derive(old -> Types.hvector(count, blockLength, stride, old));
  }

  /**
   * Makes a type with one block for each length.
   *
   * @param displacements where each block starts, in extents of the old type
   * @throws MPIException {@code ERR_ARG} for a negative length or too few displacements
   */
  public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return oldType.derive(old -> Types.indexed(longs(blockLengths), longs(displacements), old));
  }

  /** As {@link #createIndexed}, with displacements in bytes. */
  public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return oldType.derive(old -> Types.hindexed(longs(blockLengths), longs(displacements), old));
  }

  /** As {@link #createIndexed}, with one length for all blocks. */
  public static Datatype createIndexedBlock(int blockLength, int[] displacements, Datatype oldType)
      throws MPIException {
    return createIndexed(repeated(blockLength, displacements.length), displacements, oldType);
  }

  /** As {@link #createIndexed}, with one length for all blocks and displacements in bytes. */
  public static Datatype createHIndexedBlock(int blockLength, int[] displacements, Datatype oldType)
      throws MPIException {
    return createHIndexed(repeated(blockLength, displacements.length), displacements, oldType);
  }

  /**
   * Makes a type whose blocks each have their own type. Its base element is the byte, and its
   * extent is padded to the widest number in it, as a C compiler would.
   *
   * @param displacements where each block starts, in bytes
   * @throws MPIException {@code ERR_ARG} for a negative length, or too few displacements or types
   */
  public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types)
      throws MPIException {
    return Local.get(
        () -> {
          TypeMap[] maps = new TypeMap[Math.min(types.length, blockLengths.length)];
          Arrays.setAll(maps, i -> types[i].map());
          return made(ofBytes(Types.struct(longs(blockLengths), longs(displacements), maps)));
        });
  }

  /** Makes a type with the same data, but another lower bound and extent, both in bytes. */
  public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
    return createResized(oldType, (long) lb, extent);
  }

  /** As {@link #createResized(Datatype, int, int)}, for any bounds. */
  public static Datatype createResized(Datatype oldType, long lb, long extent) throws MPIException {
    return oldType.derive(old -> Types.resized(old, lb, extent));
  }

  /**
   * Makes the type of a box within a multidimensional array; its extent is the whole array's. All
   * numbers count elements of the old type, and indices start at 0.
   *
   * @param order {@code MPI.ORDER_C} if the last index varies fastest, or {@code MPI.ORDER_FORTRAN}
   * @throws MPIException {@code ERR_ARG} if the box does not fit, or for an unknown order
   */
  public static Datatype createSubarray(
      int[] sizes, int[] subsizes, int[] starts, int order, Datatype oldType) throws MPIException {
    return oldType.derive(
        old -> Types.subarray(sizes, subsizes, starts, Distribution.isRowMajor(order), old));
  }

  /**
   * Makes the type of one rank's share of an array that is distributed over a row-major grid of
   * {@code size} ranks; its extent is the whole array's. Each array has an entry per dimension.
   *
   * @param sizes the array's sizes, in elements of the old type
   * @param distributions {@code MPI.DISTRIBUTE_BLOCK}, {@code _CYCLIC} or {@code _NONE}
   * @param blockSizes elements in a block, or {@code MPI.DISTRIBUTE_DFLT_DARG}
   * @param grid the ranks along each dimension
   * @param order {@code MPI.ORDER_C} if the last index varies fastest, or {@code MPI.ORDER_FORTRAN}
   * @throws MPIException {@code ERR_ARG} if the grid does not have {@code size} ranks or this one,
   *     if blocks do not cover their dimension, or for an unknown constant
   */
  public static Datatype createDarray(
      int size,
      int rank,
      int[] sizes,
      int[] distributions,
      int[] blockSizes,
      int[] grid,
      int order,
      Datatype oldType)
      throws MPIException {
    return oldType.derive(
        old -> {
          int[] blocks = Distribution.blocks(size, sizes, distributions, blockSizes, grid);
          return Types.darray(rank, sizes, blocks, grid, Distribution.isRowMajor(order), old);
        });
  }

  /** Makes this type usable for moving data. Doing so twice is harmless. */
  public void commit() throws MPIException {
    Local.run(
        () -> {
          map();
          committed = true;
        });
  }

  /**
   * Deletes the attributes and makes this type null. Calls in flight, and types made from this one,
   * are not affected.
   *
   * @throws MPIException {@code ERR_TYPE} if the type is predefined
   */
  @Override
  public void free() throws MPIException {
    Local.run(
        () -> {
          TypeMap freed = map();
          if (predefined) {
            throw new MpiError(
                ErrorClass.TYPE, "MPI." + freed + " is predefined and cannot be freed");
          }
          attributes.clear(this);
          map = null;
          MPI.COMM_WORLD.session.freed(this);
        });
  }

  /** As {@link #free}, but does nothing the second time. */
  @Override
  public void close() throws MPIException {
    if (map != null) {
      free();
    }
  }

  /**
   * Whether this is {@code MPI.DATATYPE_NULL}, is freed, or is predefined while MPI is not active.
   */
  public boolean isNull() {
    return map == null || (predefined && !MPI.isActive());
  }

  /** Makes an independent, freeable copy, committed if this is, with the copied attributes. */
  public Datatype dup() throws MPIException {
    return Local.get(
        () -> {
          Datatype copy = made(new Datatype(map(), base, false, cut("Dup " + name)));
          copy.committed = committed;
          attributes.copyTo(this, copy, copy.attributes);
          return copy;
        });
  }

  /** As {@link #dup}, with an {@link MPIException} wrapped in a {@link RuntimeException}. */
  @Override
  public Datatype clone() {
    try {
      return dup();
    } catch (MPIException e) {
      throw new RuntimeException(e.getMessage(), e);
    }
  }

  /** The data in one element, without gaps, in base elements. */
  public int getSize() throws MPIException {
    return inBaseElements(getByteSize());
  }

  /** The data in one element, without gaps, in bytes. */
  public long getByteSize() throws MPIException {
    return activeMap().size();
  }

  /** The distance from one element to the next, in base elements. */
  public int getExtent() throws MPIException {
    return inBaseElements(getByteExtent());
  }

  /** The distance from one element to the next, in bytes. */
  public long getByteExtent() throws MPIException {
    return activeMap().extent();
  }

  /** The lower bound, in base elements. */
  public int getLb() throws MPIException {
    return inBaseElements(activeMap().lb());
  }

  /** Where an element's lowest data lies, whatever a resize says, in base elements. */
  public int getTrueLb() throws MPIException {
    return inBaseElements(activeMap().trueLb());
  }

  /** From an element's lowest data to the end of its highest, in base elements. */
  public int getTrueExtent() throws MPIException {
    return inBaseElements(activeMap().trueExtent());
  }

  /** The name: C's for a predefined type, and empty for a new derived one. */
  public String getName() throws MPIException {
    activeMap();
    return name;
  }

  /** Sets the name, of which {@code MPI.MAX_OBJECT_NAME - 1} characters are kept. */
  public void setName(String name) throws MPIException {
    activeMap();
    this.name = cut(name);
  }

  /** Makes an attribute key whose values are serialised when set, and copied by {@link #dup}. */
  public static int createKeyval() throws MPIException {
    return Local.get(KEYVALS::create);
  }

  /** Makes an attribute key with callbacks. Its values are kept by reference, not serialised. */
  public static int createKeyval(
      AttributeCopier<Datatype> copier, AttributeDeleter<Datatype> deleter) throws MPIException {
    return Local.get(() -> KEYVALS.create(copier, deleter));
  }

  /**
   * Frees a key. Attributes that are set under it stay until they are deleted.
   *
   * @throws MPIException {@code ERR_KEYVAL} if it is no datatype key
   */
  public static void freeKeyval(int keyval) throws MPIException {
    Local.run(() -> KEYVALS.free(keyval));
  }

  /**
   * Sets an attribute, after deleting the one that it replaces.
   *
   * @throws MPIException {@code ERR_KEYVAL} for a bad key; also if the value cannot be serialised
   */
  public void setAttr(int keyval, @Nullable Object value) throws MPIException {
    activeMap();
    Local.run(() -> attributes.set(this, keyval, value));
  }

  /**
   * An attribute's value, or null if it is not set.
   *
   * @throws MPIException {@code ERR_KEYVAL} for a bad key
   */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    activeMap();
    return Local.<@Nullable Object>get(() -> attributes.get(keyval));
  }

  /**
   * Deletes an attribute, if it is set.
   *
   * @throws MPIException {@code ERR_KEYVAL} for a bad key
   */
  public void deleteAttr(int keyval) throws MPIException {
    activeMap();
    Local.run(() -> attributes.delete(this, keyval));
  }

  /** The type map for moving data; an {@code MpiError} if the type is not fit for that. */
  TypeMap committed() {
    TypeMap live = map();
    if (!committed) {
      throw new MpiError(ErrorClass.TYPE, live + " is not committed; call commit() first");
    }
    return live;
  }

  /** As {@link UserBuffers#plainBytes}; also -1 if the type cannot be used. */
  int plainBytes(@Nullable Object buffer, long count, boolean written) {
    TypeMap live = map;
    return live != null && committed ? UserBuffers.plainBytes(buffer, count, live, written) : -1;
  }

  /** Whether a collective may apply the operation to this type. */
  boolean takes(Predefined op) {
    return (operations >> op.ordinal() & 1) != 0;
  }

  /** Whether this is a number, and a buffer holds such numbers or is untyped. */
  boolean isHeldBy(Object buffer) {
    ElementKind kind = ElementKind.of(buffer);
    return kind == holder || kind == ElementKind.UNTYPED;
  }

  /** The type map, committed or not; an {@code MpiError} if the type is null or freed. */
  TypeMap map() {
    TypeMap live = map;
    if (live == null) {
      throw new MpiError(
          ErrorClass.TYPE, predefined ? "the datatype is DATATYPE_NULL" : "the datatype was freed");
    }
    return live;
  }

  /** The kind of element that sizes are counted in, and that a user function's arrays have. */
  Primitive base() {
    return base;
  }

  private TypeMap activeMap() throws MPIException {
    return Local.get(this::map);
  }

  private Datatype derive(UnaryOperator<TypeMap> constructor) throws MPIException {
    return Local.get(() -> made(new Datatype(constructor.apply(map()), base, false, "")));
  }

  private static Datatype made(Datatype type) {
    return MPI.COMM_WORLD.session.made(type, "a datatype");
  }

  private int inBaseElements(long bytes) {
    long elements = bytes / base.size();
    return elements == (int) elements ? (int) elements : MPI.UNDEFINED;
  }

  private static String cut(String name) {
    return name.substring(0, Math.min(name.length(), MPI.MAX_OBJECT_NAME - 1));
  }

  private static long[] longs(int[] values) {
    return Arrays.stream(values).asLongStream().toArray();
  }

  private static int[] repeated(int value, int count) {
    int[] values = new int[count];
    Arrays.fill(values, value);
    return values;
  }
}
