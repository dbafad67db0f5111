package org.jmca.spi.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Random;
import org.jmca.spi.op.Predefined;
import org.junit.jupiter.api.Test;

class MemoryTest {
  @Test
  void copiesExactlyTheRangeBetweenAllKindsAtAnyOffset() {
    Random random = new Random(1);
    int[] lengths = {0, 1, 3, 4, 7, 8, 9, 12, 16, 31, 32, 33, 40, 100, 8192, 20_001};
    for (MemoryKind fromKind : MemoryKind.values()) {
      for (MemoryKind toKind : MemoryKind.values()) {
        for (int length : lengths) {
          for (int round = 0; round < 4; round++) {
            int fromAt = round % 2 == 0 ? 8 : random.nextInt(16);
            int toAt = round < 2 ? 16 : random.nextInt(16);
            byte[] source = MemoryKind.noise(random, fromAt + length);
            byte[] expected = MemoryKind.noise(random, toAt + length + 8 * (round % 2));
            Object to = toKind.holding(expected);

            Memory.copy(fromKind.holding(source), fromAt, to, toAt, length);

            System.arraycopy(source, fromAt, expected, toAt, length);
            assertArrayEquals(
                expected, MemoryKind.contents(to), fromKind + " to " + toKind + ", " + length);
          }
        }
      }
    }
  }

  @Test
  void booleansAreBytesOfZeroAndOne() {
    for (int length : new int[] {1, 4, 8, 13, 100}) {
      byte[] bytes = new byte[length];
      boolean[] expected = new boolean[length];
      byte[] normalised = new byte[length];
      for (int i = 0; i < length; i += 3) {
        bytes[i] = (byte) (2 + 2 * i);
        expected[i] = true;
        normalised[i] = 1;
      }
      boolean[] flags = new boolean[length];

      Memory.copy(bytes, 0, flags, 0, length);
      Memory.copy(flags, 0, bytes, 0, length);

      assertThat(flags).isEqualTo(expected);
      assertThat(bytes).isEqualTo(normalised);
    }
  }

  @Test
  void anOffsetBeyondAnIntDoesNotWrapIntoTheArray() {
    MemorySegment segment = Arena.ofAuto().allocate(64);
    for (int bytes : new int[] {1, 4, 8, 64}) {
      assertThatThrownBy(() -> Memory.toSegment(new double[8], 1L << 35, segment, 0, bytes))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
  }

  @Test
  void warmCopiesAndReductionsAllocateNothingEvenUncompiled() {
    TypeMap column = Types.vector(10, 1, 3, TypeMap.DOUBLE);
    TypeMap rows = Types.vector(2, 5, 7, TypeMap.DOUBLE);
    double[] values = new double[4000];
    int[] others = new int[8000];
    UserBuffers buffers = new UserBuffers();
    ByteBuffer direct = ByteBuffer.allocateDirect(32_000);
    MemorySegment segment = (MemorySegment) buffers.base(direct, true);
    Runnable work =
        () -> {
          UserBuffers.checkRange(direct, 0, 3, column);
          column.pack(values, 0, 3, (MemorySegment) buffers.base(direct, true), 0, 200);
          TypeMap.DOUBLE.unpack(values, 8, 0, segment, 0, 8);
          TypeMap.copy(values, 0, column, others, 0, rows, 160);
          Memory.copy(values, 3, others, 1, 1000);
          Predefined.SUM.apply(segment, 8, values, 9000, 1500, TypeMap.DOUBLE);
          Predefined.MAXLOC.apply(segment, 0, others, 0, 2, TypeMap.DOUBLE_INT);
        };
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 10; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 100; i++) {
        work.run();
      }
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(least).isZero();
  }
}
