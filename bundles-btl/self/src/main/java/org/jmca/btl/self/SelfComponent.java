package org.jmca.btl.self;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.btl.BtlContext;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;

/** Carries fragments from a rank to itself. */
@McaComponent(framework = "btl", name = "self")
public final class SelfComponent implements BtlComponent {
  private static final Param<Integer> EXCLUSIVITY =
      Param.integer(
              "exclusivity", 65536, "Of the transports that reach a peer, the highest is used.")
          .level(7);
  private static final Param<Long> EAGER_LIMIT =
      Param.bytes(
              "eager_limit", "16k", "Longest message, with its header, sent before it is matched.")
          .range(BtlEndpoint.MIN_FRAGMENT, 1 << 28)
          .level(4);
  private static final Param<Long> MAX_SEND_SIZE =
      Param.bytes("max_send_size", "16k", "Size of the pieces of a longer message.")
          .range(BtlEndpoint.MIN_FRAGMENT, 1 << 28)
          .level(4);

  public SelfComponent() {}

  @Override
  public Offer<BtlModule> query(BtlContext context) {
    return Offer.of(
        new SelfModule(
            context.rank(),
            context.routes(),
            context.guarded(),
            context.get(EAGER_LIMIT).intValue(),
            context.get(MAX_SEND_SIZE).intValue()),
        context.get(EXCLUSIVITY));
  }
}
