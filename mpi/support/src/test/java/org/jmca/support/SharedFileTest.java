package org.jmca.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedFileTest {
  @TempDir Path folder;

  @Test
  void onlyWhatWasAllocatedCanBeAttached() throws IOException {
    try (SharedFile file = SharedFile.create(folder, folder);
        Arena arena = Arena.ofConfined()) {
      SharedFile.allocate(file.address(), 0, 4096, arena).fill((byte) 7);
      assertThat(SharedFile.attach(file.address(), 0, 4096, arena).toArray(ValueLayout.JAVA_BYTE))
          .containsOnly(7);
      assertThatIOException()
          .isThrownBy(() -> SharedFile.attach(file.address(), 4096, 1 << 20, arena))
          .withMessageContaining("ends before");
    }
  }

  @Test
  void anOldAddressNeverLeadsIntoAnotherFile() throws IOException {
    String old;
    try (SharedFile closed = SharedFile.create(folder, folder)) {
      old = closed.address();
    }
    try (SharedFile next = SharedFile.create(folder, folder);
        Arena arena = Arena.ofConfined()) {
      SharedFile.allocate(next.address(), 0, 4096, arena);
      assertThatIOException().isThrownBy(() -> SharedFile.attach(old, 0, 4096, arena));
    }
  }
}
