package org.jmca.spi.btl;

import java.lang.foreign.MemorySegment;

/**
 * Where a transport may put a fragment's bytes by itself. It makes one, and has handlers fill it
 * in.
 */
public final class Landing {
  private MemorySegment memory = MemorySegment.NULL;
  private long offset;

  public Landing() {}

  /**
   * The memory {@linkplain org.jmca.spi.datatype.Memory#suitsNetwork suits a network}. This keeps
   * it from being collected.
   */
  public void set(MemorySegment newMemory, long newOffset) {
    memory = newMemory;
    offset = newOffset;
  }

  /** Of the fragment's first byte. */
  public long address() {
    return memory.address() + offset;
  }

  public void clear() {
    set(MemorySegment.NULL, 0);
  }
}
