package mpi;

import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * What a message says of itself, as its signature in the pml. A message from the other package
 * {@code mpi}, or from a packed {@code byte[]}, has no element type and goes with any.
 *
 * <pre>
 * bits  27       32              1              4
 *     | 0 | number of objects | negative tag | element, or 0 |
 * </pre>
 */
final class Label {
  private static final Element[] ELEMENTS = Element.values();
  private static final long ELEMENT = 0xF;
  private static final long NEGATIVE_TAG = 0x10;
  private static final int OBJECTS = 5;

  private Label() {}

  /** Of primitive data. */
  static long of(Element element, int tag) {
    boolean typed = element != Element.PACKED && element.component != void.class;
    return (typed ? element.ordinal() : 0) | sign(tag);
  }

  static long ofObjects(long count, int tag) {
    return count << OBJECTS | of(Element.OBJECT, tag);
  }

  /** Of the sections of an {@link mpjbuf.Buffer}. */
  static long ofSections(int tag) {
    return Element.PACKED.ordinal() | sign(tag);
  }

  static @Nullable Element element(long label) {
    return (label & ELEMENT) == 0 ? null : ELEMENTS[(int) (label & ELEMENT)];
  }

  static long objects(long label) {
    return label >>> OBJECTS;
  }

  static boolean hasNegativeTag(long label) {
    return (label & NEGATIVE_TAG) != 0;
  }

  /** Throws unless a receive of this datatype can take the data. */
  static void require(long label, Datatype type, int source) {
    Element sent = element(label);
    boolean takesAny =
        type.element == Element.PACKED && sent != Element.PACKED && sent != Element.OBJECT;
    if (sent != null && (sent != type.element || sent == Element.PACKED) && !takesAny) {
      throw new MpiError(
          ErrorClass.TYPE,
          "rank %d sent %s, which cannot be received as %s"
              .formatted(
                  source, sent == Element.PACKED ? "an mpjbuf.Buffer" : "MPI." + sent, type));
    }
  }

  private static long sign(int tag) {
    return tag < 0 ? NEGATIVE_TAG : 0;
  }
}
