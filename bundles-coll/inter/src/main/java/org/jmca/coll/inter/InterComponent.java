package org.jmca.coll.inter;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;

/** Serves intercommunicators, with the help of collectives within each group. */
@McaComponent(framework = "coll", name = "inter", priority = 40)
public final class InterComponent implements CollComponent {
  public InterComponent() {}

  @Override
  public Offer<CollModule> query(CollContext context) {
    return context.comm().isInter()
        ? Offer.of(new InterModule(context.team(context.comm().localSide())))
        : Offer.decline("it is an intracommunicator");
  }

  @Override
  public boolean isSupplement() {
    return true;
  }
}
