package org.jmca.btl.tcp;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.util.HashMap;
import java.util.Map;
import org.jmca.spi.Peer;

/**
 * The memory of the links, used under the rank's lock. Those within the job share an arena, as
 * closing one stops every thread. A link to another job has its own, which goes when they part.
 */
final class Buffers implements AutoCloseable {
  /** One link's part. */
  final class Share implements SegmentAllocator {
    private final boolean separate;
    private long taken;

    private Share(boolean separate) {
      this.separate = separate;
    }

    @Override
    public MemorySegment allocate(long size, long alignment) {
      taken += size;
      bytes += size;
      Arena arena = separate ? ofGuests.computeIfAbsent(this, _ -> Arena.ofShared()) : common;
      return arena.allocate(size, alignment);
    }

    void free() {
      Arena arena = ofGuests.remove(this);
      if (arena != null) {
        arena.close();
        bytes -= taken;
      }
    }
  }

  private final Arena common = Arena.ofShared();
  private final Map<Share, Arena> ofGuests = new HashMap<>();
  private long bytes;

  /** From any thread. */
  Share shareFor(Peer peer) {
    return new Share(!peer.sameJob());
  }

  long bytes() {
    return bytes;
  }

  @Override
  public void close() {
    ofGuests.values().forEach(Arena::close);
    common.close();
  }
}
