package org.jmca.spi.datatype;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class ModuleMemoryTest {
  private static final int SIZE = 40_000;

  private final Random random = new Random(13);

  @Test
  void theseTestsHaveUncheckedAccess() {
    assertThat(ModuleMemory.owned(Arena.ofAuto().allocate(8), false).isUnchecked()).isTrue();
  }

  @Test
  void copiesExactlyTheBytesAskedForBeforeAndAfterTheCLibraryTakesOver() {
    copyAtRandom();
    linkTheCLibrary();
    copyAtRandom();
  }

  private void copyAtRandom() {
    for (int round = 0; round < 3000; round++) {
      byte[] own = MemoryKind.noise(random, SIZE);
      byte[] users = MemoryKind.noise(random, SIZE);
      MemorySegment segment =
          random.nextBoolean()
              ? Arena.ofAuto().allocate(SIZE)
              : MemorySegment.ofArray(new long[SIZE / 8]);
      ModuleMemory memory =
          ModuleMemory.owned(segment.copyFrom(MemorySegment.ofArray(own)), round % 5 == 0);
      Object base = MemoryKind.any(random).holding(users);
      int bytes = random.nextInt(round % 3 == 0 ? SIZE / 2 : 40);
      int at = random.nextInt(SIZE - bytes);
      int offset = random.nextInt(SIZE - bytes);
      if (random.nextBoolean()) {
        memory.put(at, base, offset, bytes);
        System.arraycopy(users, offset, own, at, bytes);
      } else {
        memory.get(at, base, offset, bytes);
        System.arraycopy(own, at, users, offset, bytes);
      }
      assertThat(MemoryKind.contents(segment)).isEqualTo(own);
      assertThat(MemoryKind.contents(base)).isEqualTo(users);
    }
  }

  @Test
  void theUsersSideIsAlwaysChecked() {
    ModuleMemory memory = ModuleMemory.owned(Arena.ofAuto().allocate(64), false);
    for (Object user :
        List.of(
            new int[4],
            ByteBuffer.allocateDirect(16),
            IntBuffer.allocate(4),
            Arena.ofAuto().allocate(16))) {
      memory.get(0, user, 0, 16);
      assertThatThrownBy(() -> memory.get(0, user, 8, 16))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> memory.put(0, user, -8, 8))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
    assertThatThrownBy(() -> memory.get(0, ByteBuffer.allocateDirect(8).asReadOnlyBuffer(), 0, 8))
        .isInstanceOf(IllegalArgumentException.class);
    Arena arena = Arena.ofShared();
    MemorySegment closed = arena.allocate(8);
    ByteBuffer closedBuffer = closed.asByteBuffer();
    arena.close();
    assertThatThrownBy(() -> memory.put(0, closed, 0, 8)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> memory.put(0, closedBuffer, 0, 8))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void underTheGuardOrOnceRevokedItChecksItself() {
    Arena arena = Arena.ofShared();
    ModuleMemory guarded = ModuleMemory.owned(arena.allocate(16, 8), true);
    assertThatThrownBy(() -> guarded.putLong(16, 1)).isInstanceOf(IndexOutOfBoundsException.class);
    ModuleMemory owned = ModuleMemory.owned(guarded.segment(), false);
    owned.revoke();
    arena.close();
    assertThatThrownBy(() -> owned.acquire(0)).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aTypedViewOfAFileIsKeptFromTheCLibrary(@TempDir Path folder) throws IOException {
    try (FileChannel file = FileChannel.open(folder.resolve("mapped"), CREATE, READ, WRITE)) {
      ByteBuffer mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, SIZE).putLong(16, -1);
      Object base =
          new UserBuffers().base(mapped.position(8).asDoubleBuffer().slice(1, 2000), true);
      linkTheCLibrary();
      assertThat(Memory.getLong(base, 0)).isEqualTo(-1);
      assertThat(Memory.byteSize(base)).isEqualTo(16_000);
      assertThat(LibcCopy.tryCopy(base, 0, 0, 0, false)).isFalse();
      MemorySegment ofView = MemorySegment.ofBuffer(mapped.asDoubleBuffer());
      assertThat(LibcCopy.tryCopy(ofView, 0, 0, 0, false)).isFalse();
      assertThat(ModuleMemory.lent(ofView, false).isUnchecked()).isFalse();
      MemorySegment direct = MemorySegment.ofBuffer(ByteBuffer.allocateDirect(8).asIntBuffer());
      assertThat(LibcCopy.tryCopy(direct, 0, direct.address(), 0, false)).isTrue();
    }
  }

  @Test
  void copiesThatWouldStallTheCLibraryAreLeftToTheJvm() {
    linkTheCLibrary();
    int bytes = LibcCopy.SHORTEST;
    MemorySegment pages = Arena.global().allocate(4L * bytes, 4096);
    MemorySegment own = pages.asSlice(2L * bytes, bytes);
    byte[] array = new byte[bytes];
    System.gc(); // It then stays where it is.
    List<Integer> into = new ArrayList<>();
    List<Integer> outOf = new ArrayList<>();
    int ofArray = 0;
    for (int at = 0; at < 4096; at += 8) {
      if (!LibcCopy.tryCopy(own, 0, pages.address() + at, bytes, false)) {
        into.add(at);
      }
      if (!LibcCopy.tryCopy(own, 0, pages.address() + at, bytes, true)) {
        outOf.add(at);
      }
      ofArray += LibcCopy.tryCopy(array, 0, pages.address() + at, bytes, true) ? 0 : 1;
    }
    assertThat(into).containsExactly(8, 16, 24);
    assertThat(outOf).containsExactly(4072, 4080, 4088);
    assertThat(ofArray).isEqualTo(3);
  }

  private static void linkTheCLibrary() {
    MemorySegment target = Arena.global().allocate(1 << 20, 4096);
    MemorySegment source = Arena.global().allocate(1 << 20, 4096);
    int copies = 0;
    while (!LibcCopy.tryCopy(source, 0, target.address(), source.byteSize(), false)) {
      assertThat(++copies).isLessThan(2000);
    }
  }
}
