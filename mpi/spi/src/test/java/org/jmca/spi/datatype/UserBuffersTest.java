package org.jmca.spi.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.spi.datatype.TypeMap.INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import java.util.List;
import org.jmca.spi.MpiError;
import org.junit.jupiter.api.Test;

class UserBuffersTest {
  private final UserBuffers buffers = new UserBuffers();

  @Test
  void positionAndLimitAreIgnoredAndKept() {
    IntBuffer direct = ByteBuffer.allocateDirect(40).asIntBuffer().position(2).limit(3);
    int[] array = new int[10];

    assertThat(Memory.byteSize(buffers.base(direct, true))).isEqualTo(40);
    assertThat(direct.position()).isEqualTo(2);
    assertThat(direct.limit()).isEqualTo(3);
    assertThat(buffers.base(IntBuffer.wrap(array, 2, 1), true)).isSameAs(array);
    assertThat(UserBuffers.offset(IntBuffer.wrap(array, 2, 1), array)).isZero();
    assertThat(UserBuffers.offset(IntBuffer.wrap(array, 2, 1).slice(), array)).isEqualTo(8);
  }

  @Test
  void manyDirectBuffersNeverGetEachOthersMemory() {
    ByteBuffer whole = ByteBuffer.allocateDirect(2000);
    ByteBuffer[] parts = new ByteBuffer[1000];
    Arrays.setAll(parts, i -> whole.slice(i, i + 1));
    for (int i = 0; i < 3 * parts.length; i++) {
      ByteBuffer part = parts[i % parts.length];
      assertThat(Memory.byteSize(buffers.base(part, false))).isEqualTo(part.capacity());
    }
  }

  @Test
  void aBufferLivesAsLongAsItsMemoryIsInUseAndNoLonger() throws InterruptedException {
    ByteBuffer direct = ByteBuffer.allocateDirect(8);
    WeakReference<ByteBuffer> watched = new WeakReference<>(direct);
    Object base = buffers.base(direct, true);
    direct = null;
    System.gc();
    assertThat(watched.get()).isNotNull();
    assertThat(Memory.getLong(base, 0)).isZero();

    base = null;
    for (int i = 0; i < 50 && !watched.refersTo(null); i++) {
      System.gc();
      Thread.sleep(10);
    }
    assertThat(watched.get()).isNull();
  }

  @Test
  void theRangeIsCheckedInRealBytes() {
    TypeMap backwards = Types.vector(2, 1, -1, INT);
    UserBuffers.checkRange(new int[7], 0, 1, Types.vector(3, 1, 3, INT));
    UserBuffers.checkRange(new byte[28], 0, 2, TypeMap.DOUBLE_INT);
    UserBuffers.checkRange(new int[2], 4, 1, backwards);
    UserBuffers.checkRange(null, 0, 0, INT);

    assertThatThrownBy(() -> UserBuffers.checkRange(new int[4], 0, 5, INT))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessage("count 5 of INT needs a length of 5, but the buffer has 4 elements of 4 bytes");
    assertThatThrownBy(() -> UserBuffers.checkRange(new byte[4], 0, 4, INT))
        .hasMessageContaining("length of 16");
    assertThatThrownBy(() -> UserBuffers.checkRange(new int[2], 0, 1, backwards))
        .hasMessageContaining("index -1");
    assertThatThrownBy(() -> UserBuffers.checkRange(new int[2], 0, 1L << 62, INT))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
    assertThatThrownBy(() -> UserBuffers.checkRange(null, 0, 1, INT))
        .isInstanceOf(MpiError.class)
        .hasMessageContaining("MPI_ERR_BUFFER");
    assertThatThrownBy(() -> UserBuffers.checkRange(new int[1], 0, -1, INT))
        .hasMessageContaining("MPI_ERR_COUNT");
  }

  @Test
  void aSliceReachesBackAsFarAsItsMemoryGoes() {
    TypeMap backwards = Types.vector(2, 1, -3, INT);
    IntBuffer direct = ByteBuffer.allocateDirect(40).order(ByteOrder.nativeOrder()).asIntBuffer();
    for (IntBuffer whole : List.of(direct, direct.asReadOnlyBuffer(), IntBuffer.allocate(10))) {
      (whole.isReadOnly() ? direct : whole).put(0, 77);
      IntBuffer slice = whole.slice(1, 9).slice(2, 7);

      Object base = buffers.base(slice, UserBuffers.checkRange(slice, 0, 1, backwards), false);

      assertThat(Memory.getInt(base, UserBuffers.offset(slice, base) - 12)).isEqualTo(77);
      assertThatThrownBy(() -> UserBuffers.checkRange(whole.slice(2, 8), 0, 1, backwards))
          .hasMessageContaining("index -3");
    }
  }

  @Test
  void whatCannotHoldDataIsRefused() {
    ByteBuffer readOnly = ByteBuffer.allocateDirect(4).asReadOnlyBuffer();
    assertThat(Memory.byteSize(buffers.base(readOnly, false))).isEqualTo(4);
    assertThatThrownBy(() -> buffers.base(readOnly, true))
        .isInstanceOf(ReadOnlyBufferException.class);
    assertThatThrownBy(() -> buffers.base(ByteBuffer.allocate(4).asIntBuffer(), false))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(() -> buffers.base(new Double[1][1], false))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Double[][]");
  }

  @Test
  void arenasAreRespected() {
    MemorySegment confined;
    try (Arena arena = Arena.ofConfined()) {
      confined = arena.allocate(8);
      assertThat(UserBuffers.isConfined(buffers.base(confined.asByteBuffer(), true))).isTrue();
    }
    assertThat(UserBuffers.isConfined(Arena.ofAuto().allocate(8))).isFalse();
    assertThatThrownBy(() -> buffers.base(confined, false)).hasMessageContaining("closed");
  }
}
