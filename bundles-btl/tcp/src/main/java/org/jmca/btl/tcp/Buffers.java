package org.jmca.btl.tcp;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jmca.spi.Peer;
import org.jmca.spi.datatype.ModuleMemory;

/**
 * The memory of the links, used under the rank's lock. Those within the job share an arena, as
 * closing one stops every thread. A link to another job has its own, which goes when they part.
 */
final class Buffers implements AutoCloseable {
  /** One link's part. */
  final class Share implements IntFunction<ModuleMemory> {
    private final boolean separate;
    private long taken;

    private Share(boolean separate) {
      this.separate = separate;
    }

    @Override
    public ModuleMemory apply(int size) {
      taken += size;
      bytes += size;
      Arena arena = separate ? ofGuests.computeIfAbsent(this, _ -> Arena.ofShared()) : common;
      MemorySegment segment = arena.allocate(size, Long.BYTES);
      if (separate || checksAll) {
        return ModuleMemory.checked(segment);
      }
      owned.add(ModuleMemory.owned(segment, false));
      return owned.getLast();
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
  private final List<ModuleMemory> owned = new ArrayList<>();
  private boolean checksAll;
  private long bytes;

  Buffers(boolean guarded) {
    checksAll = guarded;
  }

  /** Comes before {@link #close}. */
  void revoke() {
    checksAll = true;
    owned.forEach(ModuleMemory::revoke);
  }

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
