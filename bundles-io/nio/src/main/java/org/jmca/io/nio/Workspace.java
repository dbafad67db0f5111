package org.jmca.io.nio;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A file's aggregation buffers. If the bundle is stopped in the middle of a call, they last until
 * its end: the other members still wait to trade with this one.
 */
final class Workspace implements AutoCloseable {
  private @Nullable Arena arena;
  private MemorySegment memory = MemorySegment.NULL;
  private boolean taken;
  private boolean closed;

  /** At least so many bytes, until {@link #giveBack}. */
  synchronized MemorySegment take(long bytes) {
    if (memory.byteSize() < bytes) {
      free();
      arena = Arena.ofShared();
      memory = arena.allocate(bytes, Long.BYTES);
    }
    taken = true;
    return memory;
  }

  synchronized void giveBack() {
    taken = false;
    if (closed) {
      free();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (!taken) {
      free();
    }
  }

  private void free() {
    memory = MemorySegment.NULL;
    if (arena != null) {
      arena.close();
      arena = null;
    }
  }
}
