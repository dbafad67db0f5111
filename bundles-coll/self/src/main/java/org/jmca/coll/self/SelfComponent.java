package org.jmca.coll.self;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;

/** Serves a communicator of one rank, where a collective is at most a copy. */
@McaComponent(framework = "coll", name = "self", priority = 75)
public final class SelfComponent implements CollComponent {
  public SelfComponent() {}

  @Override
  public Offer<CollModule> query(CollContext context) {
    boolean alone = context.comm().size() == 1 && !context.comm().isInter();
    return alone ? Offer.of(new SelfModule()) : Offer.decline("it has more than one rank");
  }
}
