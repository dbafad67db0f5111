package mpi;

import java.io.Serializable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jmca.runtime.objects.ObjectCodec;
import org.jspecify.annotations.Nullable;

/**
 * An input or a result, as it was when it joined a batch. A batch is serialised as one graph, in
 * which tasks would share an object that is used twice, and which would have only its last state.
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
record Isolated(byte[] serialised) implements Serializable {
  private static final Set<Class<?>> VALUES =
      Set.of(
          Boolean.class,
          Byte.class,
          Character.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          String.class,
          BigInteger.class,
          BigDecimal.class);

  private static final ClassValue<Boolean> NEVER_CHANGES =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return neverChanges(type, new HashSet<>());
        }
      };

  /** What never changes stays as it is, which is many times cheaper. */
  static @Nullable Object of(@Nullable Object value) {
    if (value == null || NEVER_CHANGES.get(value.getClass())) {
      return value;
    }
    return new Isolated(ObjectCodec.encode(value).toArray(ValueLayout.JAVA_BYTE));
  }

  static @Nullable Object open(@Nullable Object value, PoolLink link) {
    return value instanceof Isolated(byte[] bytes)
        ? link.decode(MemorySegment.ofArray(bytes))
        : value;
  }

  private static boolean neverChanges(Class<?> type, Set<Class<?>> seen) {
    if (type.isPrimitive() || type.isEnum() || VALUES.contains(type) || !seen.add(type)) {
      return true;
    }
    return type.isRecord()
        && Serializable.class.isAssignableFrom(type)
        && Arrays.stream(type.getRecordComponents())
            .allMatch(part -> neverChanges(part.getType(), seen));
  }
}
