package org.jmca.osc.rdma;

import java.lang.foreign.MemorySegment;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.btl.RemoteAccess;
import org.jmca.spi.datatype.Memory;
import org.jmca.spi.osc.Flavor;
import org.jmca.spi.osc.OscComponent;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.OscModule;
import org.jmca.spi.osc.Region;
import org.jspecify.annotations.Nullable;

/**
 * Serves a window in native memory by a transport's remote access, with no work of the target's.
 */
@McaComponent(framework = "osc", name = "rdma", priority = 20)
public final class RdmaComponent implements OscComponent {
  public RdmaComponent() {}

  @Override
  public Offer<OscModule> query(OscContext context) {
    if (context.flavor() == Flavor.SHARED || context.flavor() == Flavor.DYNAMIC) {
      return Offer.decline("it serves only created and allocated windows");
    }
    MemorySegment given =
        context.flavor().allocates() ? MemorySegment.NULL : programsMemory(context);
    if (given == null) {
      return Offer.decline("the memory is neither a direct buffer nor of an automatic arena");
    }
    RemoteAccess access = context.remoteAccess();
    return access == null
        ? Offer.decline("no transport in use has remote access to all members")
        : Offer.of(new RdmaModule(context, access, given));
  }

  private static @Nullable MemorySegment programsMemory(OscContext window) {
    long bytes = window.bytes(window.comm().rank());
    if (bytes == 0) {
      return MemorySegment.NULL;
    }
    Region own;
    window.rank().progress().lock();
    try {
      own = window.find(0, bytes);
    } finally {
      window.rank().progress().unlock();
    }
    return own != null
            && own.base() instanceof MemorySegment memory
            && Memory.suitsNetwork(memory, own.offset(), bytes, true)
        ? memory.asSlice(own.offset(), bytes)
        : null;
  }
}
