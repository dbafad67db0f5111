package org.jmca.btl.ofi;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jmca.base.Scope;
import org.jmca.spi.btl.BtlContext;

/**
 * Among ranks of one JVM, the provider shm uses a peer's own mapping, and crashes if that peer has
 * closed. So their endpoints close together, with the last of their modules.
 */
final class JointClosing {
  private static final String OPEN = "btl/ofi open";
  private static final String WAITING = "btl/ofi waiting";

  private JointClosing() {}

  /** The scope for what a module has opened in libfabric. */
  @SuppressWarnings(
      "unchecked") // Only the JDK's types are shared, as versions of this bundle may meet.
  static Scope scopeOf(BtlContext context, Provider provider) {
    ConcurrentMap<String, Object> shared = context.rank().sharedWithThreads();
    if (shared == null || !provider.answersTo("shm")) {
      return context.scope();
    }
    AtomicInteger open = (AtomicInteger) shared.computeIfAbsent(OPEN, _ -> new AtomicInteger());
    List<Scope> waiting =
        (List<Scope>) shared.computeIfAbsent(WAITING, _ -> new ArrayList<Scope>());
    Scope own = new Scope("an endpoint of btl/ofi");
    open.incrementAndGet();
    context
        .scope()
        .onClose(
            () -> {
              synchronized (waiting) {
                waiting.add(own);
                if (open.decrementAndGet() == 0) {
                  waiting.forEach(Scope::close);
                  waiting.clear();
                }
              }
            });
    return own;
  }
}
