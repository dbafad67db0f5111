package org.jmca.spi.datatype;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;

/** The kinds of user memory that can hold any bytes, filled and read by the JDK's own means. */
public enum MemoryKind {
  BYTES,
  CHARS,
  SHORTS,
  INTS,
  LONGS,
  FLOATS,
  DOUBLES,
  NATIVE;

  public static MemoryKind any(Random random) {
    return values()[random.nextInt(values().length)];
  }

  /** Random bytes, at least so many and a multiple of eight. */
  public static byte[] noise(Random random, long atLeast) {
    byte[] bytes = new byte[Math.toIntExact(Math.ceilDiv(atLeast, 8) * 8)];
    random.nextBytes(bytes);
    return bytes;
  }

  public Object holding(byte[] bytes) {
    Object base =
        switch (this) {
          case BYTES -> new byte[bytes.length];
          case CHARS -> new char[bytes.length / 2];
          case SHORTS -> new short[bytes.length / 2];
          case INTS -> new int[bytes.length / 4];
          case LONGS -> new long[bytes.length / 8];
          case FLOATS -> new float[bytes.length / 4];
          case DOUBLES -> new double[bytes.length / 8];
          case NATIVE -> Arena.ofAuto().allocate(bytes.length);
        };
    segment(base).copyFrom(MemorySegment.ofArray(bytes));
    return base;
  }

  public static byte[] contents(Object base) {
    return segment(base).toArray(ValueLayout.JAVA_BYTE);
  }

  private static MemorySegment segment(Object base) {
    return switch (base) {
      case byte[] array -> MemorySegment.ofArray(array);
      case char[] array -> MemorySegment.ofArray(array);
      case short[] array -> MemorySegment.ofArray(array);
      case int[] array -> MemorySegment.ofArray(array);
      case long[] array -> MemorySegment.ofArray(array);
      case float[] array -> MemorySegment.ofArray(array);
      case double[] array -> MemorySegment.ofArray(array);
      default -> (MemorySegment) base;
    };
  }
}
