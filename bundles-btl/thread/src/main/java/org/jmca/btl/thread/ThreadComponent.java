package org.jmca.btl.thread;

import java.util.concurrent.ConcurrentMap;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.btl.BtlContext;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;

/** Carries fragments between ranks that are threads of one JVM, and copies a long message once. */
@McaComponent(framework = "btl", name = "thread")
public final class ThreadComponent implements BtlComponent {
  private static final int LONGEST_FRAGMENT = 1 << 23;

  private static final Param<Integer> EXCLUSIVITY =
      Param.integer(
              "exclusivity", 131_072, "Of the transports that reach a peer, the highest is used.")
          .level(7);
  private static final Param<Long> EAGER_LIMIT =
      Param.bytes(
              "eager_limit", "16k", "Longest message, with its header, sent before it is matched.")
          .range(BtlEndpoint.MIN_FRAGMENT, LONGEST_FRAGMENT)
          .level(4);
  private static final Param<Long> MAX_SEND_SIZE =
      Param.bytes(
              "max_send_size", "32k", "Size of the pieces of a longer message whose data has gaps.")
          .range(BtlEndpoint.MIN_FRAGMENT, LONGEST_FRAGMENT)
          .level(4);

  public ThreadComponent() {}

  @Override
  public Offer<BtlModule> query(BtlContext context) {
    ConcurrentMap<String, Object> shared = context.rank().sharedWithThreads();
    if (shared == null) {
      return Offer.decline("the ranks are not threads of one JVM");
    }
    ThreadModule module =
        new ThreadModule(
            context.rank(),
            context.routes(),
            shared,
            context.get(EAGER_LIMIT).intValue(),
            context.get(MAX_SEND_SIZE).intValue(),
            context.guarded());
    return Offer.of(context.scope().own(module), context.get(EXCLUSIVITY));
  }

  @Override
  public boolean isSupplement() {
    return true;
  }
}
