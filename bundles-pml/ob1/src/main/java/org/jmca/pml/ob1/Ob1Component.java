package org.jmca.pml.ob1;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.pml.PmlContext;
import org.jmca.spi.pml.PmlModule;

/** Matches by hash, sends short messages eagerly under credit, and long ones by rendezvous. */
@McaComponent(framework = "pml", name = "ob1", priority = 20, wire = 3)
public final class Ob1Component implements PmlComponent {
  private static final long LEAST_WINDOW = 64 * 1024;

  private static final Param<Long> EAGER_CREDIT =
      Param.bytes(
              "eager_credit",
              "64m",
              "Most memory that unreceived messages' data may take in one rank. Each sender gets"
                  + " an equal share, at least 64k; past it, its sends wait for their receives.")
          .atLeast(0)
          .level(4);

  public Ob1Component() {}

  @Override
  public Offer<PmlModule> query(PmlContext context) {
    long window = Math.max(LEAST_WINDOW, context.get(EAGER_CREDIT) / context.rank().worldSize());
    return Offer.of(new Ob1Module(context, window));
  }
}
