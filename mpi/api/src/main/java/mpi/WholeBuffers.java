package mpi;

import java.nio.Buffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.Rows;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.datatype.UserBuffers;
import org.jspecify.annotations.Nullable;

/** The datatype and the count that a short form takes from a buffer. Null has no bytes. */
@SuppressWarnings("IfChainToSwitch") // a pattern switch costs start-up time and inlines badly
final class WholeBuffers {
  private static final Datatype SIGNED_BYTE = Datatype.predefined(TypeMap.SIGNED_BYTE);

  private WholeBuffers() {}

  static Datatype type(@Nullable Object buf) {
    if (buf instanceof double[] || buf instanceof DoubleBuffer) {
      return MPI.DOUBLE;
    } else if (buf instanceof int[] || buf instanceof IntBuffer) {
      return MPI.INT;
    } else if (buf instanceof long[] || buf instanceof LongBuffer) {
      return MPI.LONG;
    } else if (buf instanceof float[] || buf instanceof FloatBuffer) {
      return MPI.FLOAT;
    }
    return rarerType(buf);
  }

  /** As {@link #type}. {@code MPI.BYTE} has no sign, but the elements of a {@code byte[]} do. */
  static Datatype typeFor(Op op, @Nullable Object buf) {
    Datatype type = type(buf);
    return type == MPI.BYTE && (op == MPI.MAX || op == MPI.MIN) ? SIGNED_BYTE : type;
  }

  static long count(@Nullable Object buf) {
    if (buf instanceof double[] values) {
      return values.length;
    } else if (buf instanceof int[] values) {
      return values.length;
    } else if (buf instanceof byte[] values) {
      return values.length;
    } else if (buf instanceof Buffer nio) {
      return nio.capacity();
    }
    return buf == null ? 0 : UserBuffers.length(buf);
  }

  /**
   * The count of each of so many blocks of a buffer.
   *
   * @param like a buffer that is one such block, or null
   */
  static long block(@Nullable Object buf, int blocks, @Nullable Object like) {
    long count = count(buf);
    if (like != null && buf != null && type(like) != type(buf)) {
      throw new MpiError(
          ErrorClass.TYPE,
          "one buffer holds %s and the other %s".formatted(type(like).map(), type(buf).map()));
    }
    if (like != null && count != blocks * count(like)) {
      throw new MpiError(
          ErrorClass.COUNT,
          "one buffer has %d elements, so the other needs %d, but has %d"
              .formatted(count(like), blocks * count(like), count));
    }
    if (count % blocks != 0) {
      throw new MpiError(
          ErrorClass.COUNT,
          "%d elements cannot be shared equally among %d ranks".formatted(count, blocks));
    }
    return count / blocks;
  }

  private static Datatype rarerType(@Nullable Object buf) {
    if (buf instanceof short[] || buf instanceof ShortBuffer) {
      return MPI.SHORT;
    } else if (buf instanceof char[] || buf instanceof CharBuffer) {
      return MPI.CHAR;
    } else if (buf instanceof Object[]) {
      return type(Rows.emptyRowOf(buf));
    }
    return buf instanceof boolean[] ? MPI.BOOLEAN : MPI.BYTE;
  }
}
