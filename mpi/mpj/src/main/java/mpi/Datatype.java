package mpi;

import static mpi.MPIException.guard;

import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Supplier;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.datatype.Types;

/** A pattern of elements in an array. All its measures count elements, and all are of one type. */
public final class Datatype {
  private static final int NO_BASE_TYPE = -1;

  /** MPJ Express's code for the type of its elements. */
  public final int baseType;

  final Element element;
  final TypeMap map;

  Datatype(Element element) {
    this(element, element.isMarker() ? Types.contiguous(0, element.map) : element.map);
  }

  Datatype(Element element, TypeMap map) {
    this.element = element;
    this.map = map;
    this.baseType = element.isMarker() ? NO_BASE_TYPE : element.ordinal();
  }

  /** The same as {@link #baseType}. */
  public int getType() {
    return baseType;
  }

  /** The bytes of data in one item; 0 for objects. */
  public int getByteSize() {
    return element == Element.OBJECT ? 0 : Math.toIntExact(map.size());
  }

  /** The elements from the start of one item to the start of the next. */
  public int Extent() throws MPIException {
    return elements(map.extent());
  }

  /** The elements of data in one item. */
  public int Size() throws MPIException {
    return elements(map.size());
  }

  /** The lower bound. */
  public int Lb() throws MPIException {
    return elements(map.lb());
  }

  /** The upper bound. */
  public int Ub() throws MPIException {
    return elements(map.lb() + map.extent());
  }

  /** Does nothing: a datatype is ready as soon as it is made. */
  public void Commit() throws MPIException {}

  /** Does nothing: the garbage collector frees it. */
  public void free() {}

  /** As {@link #free}. */
  @Override
  @SuppressWarnings({"removal", "Finalize"}) // Programs call it. The JVM passes over an empty one.
  public void finalize() throws MPIException {}

  /** {@code count} items in a row. */
  public static Datatype Contiguous(int count, Datatype oldtype) throws MPIException {
    return oldtype.derive(() -> Types.contiguous(count, oldtype.map));
  }

  /** {@code count} blocks whose starts are {@code stride} items apart. */
  public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype)
      throws MPIException {
    return oldtype.derive(() -> Types.vector(count, blocklength, stride, oldtype.map));
  }

  /** {@code count} blocks whose starts are {@code stride} array elements apart. */
  public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype)
      throws MPIException {
    return oldtype.derive(
        () -> Types.hvector(count, blocklength, oldtype.bytes(stride), oldtype.map));
  }

  /** Blocks at displacements that count items. */
  public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype)
      throws MPIException {
    return oldtype.derive(
        () -> Types.indexed(times(blocklengths, 1), times(displacements, 1), oldtype.map));
  }

  /** Blocks at displacements that count array elements. */
  public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype)
      throws MPIException {
    long[] places = times(displacements, oldtype.element.bytes);
    return oldtype.derive(() -> Types.hindexed(times(blocklengths, 1), places, oldtype.map));
  }

  /**
   * Blocks of several datatypes with one element type, at displacements that count array elements.
   * A block of {@link MPI#LB} or {@link MPI#UB} sets that bound.
   */
  public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types)
      throws MPIException {
    int blocks = blocklengths.length;
    if (displacements.length < blocks || types.length < blocks) {
      throw new MPIException(
          "a Struct of " + blocks + " blocks needs as many displacements and types");
    }
    List<Element> kinds =
        Arrays.stream(types, 0, blocks)
            .map(type -> type.element)
            .filter(kind -> !kind.isMarker())
            .distinct()
            .toList();
    if (kinds.size() > 1) {
      throw new MPIException("the types in a Struct need one element type, but have " + kinds);
    }
    Element kind = kinds.isEmpty() ? Element.NONE : kinds.getFirst();
    long[] places = times(displacements, kind.bytes);
    long[] lengths = times(blocklengths, 1);
    TypeMap[] maps = new TypeMap[blocks];
    LongSummaryStatistics lower = new LongSummaryStatistics();
    LongSummaryStatistics upper = new LongSummaryStatistics();
    for (int i = 0; i < blocks; i++) {
      maps[i] = types[i].map;
      if (types[i].element.isMarker() && lengths[i] > 0) {
        // The map of a type without elements counts one byte for each.
        long first = places[i] + maps[i].lb() * kind.bytes;
        long extent = maps[i].extent() * kind.bytes;
        if (types[i].element == Element.LB || extent != 0) {
          lower.accept(first);
        }
        if (types[i].element == Element.UB || extent != 0) {
          upper.accept(first + lengths[i] * extent);
        }
        lengths[i] = 0;
      }
    }
    TypeMap data = guard(() -> Types.struct(lengths, places, maps));
    if (lower.getCount() + upper.getCount() == 0) {
      return new Datatype(kind, data);
    }
    long lb = lower.getCount() > 0 ? lower.getMin() : data.lb();
    long ub = upper.getCount() > 0 ? upper.getMax() : data.lb() + data.extent();
    return new Datatype(kind, Types.resized(data, lb, ub - lb));
  }

  @Override
  public String toString() {
    if (element == Element.NONE) {
      return "a datatype without elements";
    }
    return (map == element.map || element.isMarker() ? "MPI." : "a datatype made of MPI.")
        + element;
  }

  long bytes(long elements) {
    return elements * element.bytes;
  }

  private int elements(long bytes) {
    return Math.toIntExact(bytes / element.bytes);
  }

  private Datatype derive(Supplier<TypeMap> derived) {
    return new Datatype(element, guard(derived));
  }

  private static long[] times(int[] numbers, long factor) {
    long[] products = new long[numbers.length];
    Arrays.setAll(products, i -> numbers[i] * factor);
    return products;
  }
}
