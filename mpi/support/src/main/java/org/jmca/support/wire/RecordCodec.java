package org.jmca.support.wire;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.net.ProtocolException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Writes a record as its components, in order. They may be {@code int}, {@code long}, {@code
 * boolean}, their boxes, {@code String}, {@code byte[]}, {@code Instant}, {@code Duration}, enums,
 * other records, and lists, sets and maps of these. None may be null.
 *
 * <p>Reflection takes milliseconds at the first use of a type. So the few messages that every job
 * needs for its start call the {@link Encoder} themselves.
 */
public final class RecordCodec {
  private record Shape(Constructor<?> constructor, List<Method> accessors, List<Type> types) {}

  private static final ClassValue<Shape> SHAPES =
      new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return shapeOf(type);
        }
      };

  private RecordCodec() {}

  public static <T> byte[] encode(T value, Class<T> type) {
    Encoder out = new Encoder();
    write(out, type, value);
    return out.toBytes();
  }

  public static <T> T decode(byte[] message, Class<T> type) throws ProtocolException {
    Decoder in = new Decoder(message);
    return in.last(type.cast(read(in, type)));
  }

  /** Pays for the first use of a record now, ahead of a moment at which time matters. */
  public static void warmUp(Class<?> type) {
    write(new Encoder(), type, sample(type));
  }

  private static void write(Encoder out, Type type, Object value) {
    if (type instanceof ParameterizedType generic) {
      writeAll(out, generic.getActualTypeArguments(), value);
      return;
    }
    switch (value) {
      case Integer number -> out.int32(number);
      case Long number -> out.int64(number);
      case Boolean flag -> out.flag(flag);
      case String text -> out.text(text);
      case byte[] bytes -> out.bytes(bytes);
      case Enum<?> constant -> out.text(constant.name());
      case Instant time -> out.int64(time.toEpochMilli());
      case Duration time -> out.int64(time.toNanos());
      default -> {
        Shape shape = SHAPES.get((Class<?>) type);
        for (int i = 0; i < shape.types().size(); i++) {
          write(out, shape.types().get(i), component(shape.accessors().get(i), value));
        }
      }
    }
  }

  private static void writeAll(Encoder out, Type[] types, Object all) {
    if (all instanceof Map<?, ?> map) {
      out.int32(map.size());
      map.forEach(
          (key, value) -> {
            write(out, types[0], key);
            write(out, types[1], value);
          });
    } else {
      out.int32(((Collection<?>) all).size());
      ((Collection<?>) all).forEach(item -> write(out, types[0], item));
    }
  }

  private static Object read(Decoder in, Type type) throws ProtocolException {
    if (type instanceof ParameterizedType generic) {
      return readAll(in, generic.getRawType(), generic.getActualTypeArguments());
    }
    Class<?> plain = (Class<?>) type;
    return switch (plain.getName()) {
      case "int", "java.lang.Integer" -> in.int32();
      case "long", "java.lang.Long" -> in.int64();
      case "boolean", "java.lang.Boolean" -> in.flag();
      case "java.lang.String" -> in.text();
      case "[B" -> in.bytes();
      case "java.time.Instant" -> Instant.ofEpochMilli(in.int64());
      case "java.time.Duration" -> Duration.ofNanos(in.int64());
      default -> plain.isEnum() ? constant(plain, in.text()) : readRecord(in, SHAPES.get(plain));
    };
  }

  private static Object readAll(Decoder in, Type kind, Type[] types) throws ProtocolException {
    if (kind == Map.class) {
      Map<Object, Object> map = new LinkedHashMap<>();
      for (int left = in.count(); left > 0; left--) {
        map.put(read(in, types[0]), read(in, types[1]));
      }
      return map;
    }
    Collection<Object> items = kind == Set.class ? new LinkedHashSet<>() : new ArrayList<>();
    for (int left = in.count(); left > 0; left--) {
      items.add(read(in, types[0]));
    }
    return items;
  }

  private static Object readRecord(Decoder in, Shape shape) throws ProtocolException {
    Object[] components = new Object[shape.types().size()];
    for (int i = 0; i < components.length; i++) {
      components[i] = read(in, shape.types().get(i));
    }
    try {
      return shape.constructor().newInstance(components);
    } catch (ReflectiveOperationException refused) {
      if (refused.getCause() instanceof Error error) {
        throw error;
      }
      throw new ProtocolException("a message is no valid record: " + refused.getCause());
    }
  }

  private static Object constant(Class<?> type, String name) throws ProtocolException {
    for (Object constant : type.getEnumConstants()) {
      if (((Enum<?>) constant).name().equals(name)) {
        return constant;
      }
    }
    throw new ProtocolException("a message has an unknown " + type.getSimpleName());
  }

  /** A value with one item in each collection, so that every type within it is met. */
  private static Object sample(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] types = generic.getActualTypeArguments();
      Object first = sample(types[0]);
      return generic.getRawType() == Map.class
          ? Map.of(first, sample(types[1]))
          : generic.getRawType() == Set.class ? Set.of(first) : List.of(first);
    }
    Class<?> plain = (Class<?>) type;
    try {
      if (plain.isRecord()) {
        Shape shape = SHAPES.get(plain);
        return shape
            .constructor()
            .newInstance(shape.types().stream().map(RecordCodec::sample).toArray());
      }
      return plain.isEnum()
          ? plain.getEnumConstants()[0]
          : read(new Decoder(new byte[Long.BYTES]), plain);
    } catch (ReflectiveOperationException | ProtocolException e) {
      throw new IllegalArgumentException(plain + " refuses zeros", e);
    }
  }

  private static Object component(Method accessor, Object owner) {
    try {
      return Objects.requireNonNull(accessor.invoke(owner), accessor.getName());
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("cannot read " + accessor, e);
    }
  }

  private static Shape shapeOf(Class<?> type) {
    if (!type.isRecord()) {
      throw new IllegalArgumentException(type.getName() + " cannot be part of a message");
    }
    List<RecordComponent> components = List.of(type.getRecordComponents());
    try {
      Constructor<?> constructor =
          type.getDeclaredConstructor(
              components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      List<Method> accessors = components.stream().map(RecordComponent::getAccessor).toList();
      accessors.forEach(accessor -> accessor.setAccessible(true));
      return new Shape(
          constructor,
          accessors,
          components.stream().map(RecordComponent::getGenericType).toList());
    } catch (NoSuchMethodException everyRecordHasIt) {
      throw new AssertionError(everyRecordHasIt);
    }
  }
}
