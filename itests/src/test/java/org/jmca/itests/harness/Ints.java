package org.jmca.itests.harness;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import mpi.MPI;

/** Some ints in one of the kinds of buffer that a program may pass. */
public record Ints(Object buffer, MemorySegment memory) {
  /** The kinds that serve in every call. */
  public enum Kind {
    ARRAY,
    HEAP_BUFFER,
    ARRAY_SLICE,
    UNALIGNED_BYTES,
    DIRECT,
    DIRECT_SLICE,
    SEGMENT,
    HEAP_SEGMENT;

    /** They repeat, so any number will do. */
    public static Kind number(int n) {
      return values()[n % values().length];
    }

    public Ints of(int length, IntUnaryOperator value) {
      Object buffer = allocate(length);
      MemorySegment memory =
          switch (buffer) {
            case int[] array -> MemorySegment.ofArray(array);
            case Buffer nio -> MemorySegment.ofBuffer(nio);
            default -> (MemorySegment) buffer;
          };
      return new Ints(buffer, memory).fill(value);
    }

    /** Filled with {@link #BLANK}. */
    public Ints blank(int length) {
      return of(length, _ -> BLANK);
    }

    private Object allocate(int length) {
      return switch (this) {
        case ARRAY -> new int[length];
        case HEAP_BUFFER -> IntBuffer.allocate(length);
        case ARRAY_SLICE -> MPI.slice(new int[length + 3], 3);
        case UNALIGNED_BYTES -> MPI.slice(new byte[length * Integer.BYTES + 1], 1);
        case DIRECT -> MPI.newIntBuffer(length);
        case DIRECT_SLICE -> MPI.slice(MPI.newIntBuffer(length + 5), 5);
        case SEGMENT -> Arena.ofAuto().allocate(JAVA_INT, length);
        case HEAP_SEGMENT -> MemorySegment.ofArray(new int[length + 1]).asSlice(Integer.BYTES);
      };
    }
  }

  /** What no message holds, and so shows that an element is untouched. */
  public static final int BLANK = -77;

  /** Blank ints that the arena can take away, which keeps a call off the short path. */
  public static Ints in(Arena arena, int length) {
    MemorySegment memory = arena.allocate(JAVA_INT, length);
    return new Ints(memory, memory).fill(_ -> BLANK);
  }

  public Ints fill(IntUnaryOperator value) {
    memory.copyFrom(MemorySegment.ofArray(values(value)));
    return this;
  }

  /** Checks every element. */
  public void expect(Object what, IntUnaryOperator value) {
    int[] actual = new int[length()];
    MemorySegment.copy(memory, JAVA_INT_UNALIGNED, 0, actual, 0, actual.length);
    int wrong = Arrays.mismatch(actual, values(value));
    if (wrong >= 0) {
      throw new AssertionError(
          "%s: element %d of %d in a %s is %d, not %d"
              .formatted(
                  what,
                  wrong,
                  actual.length,
                  buffer.getClass().getSimpleName(),
                  actual[wrong],
                  value.applyAsInt(wrong)));
    }
  }

  private int length() {
    return (int) (memory.byteSize() / Integer.BYTES);
  }

  private int[] values(IntUnaryOperator value) {
    int[] values = new int[length()];
    Arrays.setAll(values, value);
    return values;
  }
}
