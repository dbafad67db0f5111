package org.jmca.spi.datatype;

import java.io.ByteArrayOutputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;

/**
 * A type map as bytes, for another process. It holds the recipe, so its length follows the
 * constructors' arguments and not the data; a predefined type takes one byte.
 *
 * <pre>
 *   encoding = definition* type
 *   definition = REPEAT count stride type
 *              | RESIZE type lb extent
 *              | BLOCKS n (length displacement type){n}
 * </pre>
 *
 * Every item is a zigzag varint. The tags are negative. A type is the index of a predefined one or,
 * counting on from those, of an earlier definition. A displacement is relative to the one before.
 */
public final class TypeCodec {
  private static final int REPEAT = -1;
  private static final int RESIZE = -2;
  private static final int BLOCKS = -3;

  private TypeCodec() {}

  /** The bytes that {@link #decode} turns into an equal type map. */
  public static byte[] encode(TypeMap type) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    IdentityHashMap<TypeMap, Integer> numbers = new IdentityHashMap<>();
    for (TypeMap predefined : TypeMap.PREDEFINED) {
      numbers.put(predefined, numbers.size());
    }
    Deque<TypeMap> open = new ArrayDeque<>(List.of(type));
    while (!open.isEmpty()) {
      TypeMap next = open.pop();
      if (!numbers.containsKey(next)) {
        List<TypeMap> missing = parts(next).stream().filter(p -> !numbers.containsKey(p)).toList();
        if (missing.isEmpty()) {
          define(next.recipe, numbers, out);
          numbers.put(next, numbers.size());
        } else {
          open.push(next);
          missing.forEach(open::push);
        }
      }
    }
    write(out, number(type, numbers));
    return out.toByteArray();
  }

  /**
   * Rebuilds a type through the ordinary constructors, so that its bounds are true whatever the
   * bytes say. Time and memory grow only with their length.
   *
   * @throws MpiError of class TYPE if the bytes are no encoding
   */
  public static TypeMap decode(byte[] encoding) {
    ByteBuffer in = ByteBuffer.wrap(encoding);
    List<TypeMap> known = new ArrayList<>(TypeMap.PREDEFINED);
    try {
      long item = read(in);
      for (; in.hasRemaining(); item = read(in)) {
        known.add(definition(item, in, known));
      }
      return known.get(Math.toIntExact(item));
    } catch (BufferUnderflowException
        | IndexOutOfBoundsException
        | ArithmeticException
        | MpiError e) {
      throw new MpiError(
          ErrorClass.TYPE,
          "a datatype's encoding of " + encoding.length + " bytes is damaged at " + in.position(),
          e);
    }
  }

  private static List<TypeMap> parts(TypeMap type) {
    return switch (type.recipe) {
      case Recipe.Value _ -> List.of();
      case Recipe.Repeat repeat -> List.of(repeat.type());
      case Recipe.Resize resize -> List.of(resize.type());
      case Recipe.Blocks blocks -> Arrays.asList(blocks.types);
    };
  }

  private static void define(
      Recipe recipe, Map<TypeMap, Integer> numbers, ByteArrayOutputStream out) {
    if (recipe instanceof Recipe.Repeat(long count, long stride, TypeMap type)) {
      write(out, REPEAT, count, stride, number(type, numbers));
    }
    if (recipe instanceof Recipe.Resize(TypeMap type, long lb, long extent)) {
      write(out, RESIZE, number(type, numbers), lb, extent);
    }
    if (recipe instanceof Recipe.Blocks blocks) {
      write(out, BLOCKS, blocks.types.length);
      for (int i = 0; i < blocks.types.length; i++) {
        long step = blocks.displacements[i] - (i == 0 ? 0 : blocks.displacements[i - 1]);
        write(out, blocks.lengths[i], step, number(blocks.types[i], numbers));
      }
    }
  }

  private static int number(TypeMap type, Map<TypeMap, Integer> numbers) {
    return Objects.requireNonNull(numbers.get(type));
  }

  private static TypeMap definition(long tag, ByteBuffer in, List<TypeMap> known) {
    return switch (Math.toIntExact(tag)) {
      case REPEAT -> Types.repeat(read(in), read(in), readType(in, known));
      case RESIZE -> Types.resized(readType(in, known), read(in), read(in));
      case BLOCKS -> readBlocks(in, known);
      default -> throw new MpiError(ErrorClass.TYPE, "unknown tag " + tag);
    };
  }

  private static TypeMap readBlocks(ByteBuffer in, List<TypeMap> known) {
    int count = (int) Objects.checkIndex(read(in), in.remaining() / 3 + 1L);
    long[] lengths = new long[count];
    long[] displacements = new long[count];
    TypeMap[] types = new TypeMap[count];
    for (int i = 0; i < count; i++) {
      lengths[i] = read(in);
      displacements[i] = read(in) + (i == 0 ? 0 : displacements[i - 1]);
      types[i] = readType(in, known);
    }
    return Types.struct(lengths, displacements, types);
  }

  private static TypeMap readType(ByteBuffer in, List<TypeMap> known) {
    return known.get(Math.toIntExact(read(in)));
  }

  private static void write(ByteArrayOutputStream out, long... items) {
    for (long item : items) {
      long bits = item << 1 ^ item >> 63;
      for (; bits >>> 7 != 0; bits >>>= 7) {
        out.write((int) bits | 0x80);
      }
      out.write((int) bits);
    }
  }

  private static long read(ByteBuffer in) {
    long bits = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      byte next = in.get();
      bits |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return bits >>> 1 ^ -(bits & 1);
      }
    }
    throw new ArithmeticException("a number of more than 64 bits");
  }
}
