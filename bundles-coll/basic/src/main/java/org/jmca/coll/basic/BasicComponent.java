package org.jmca.coll.basic;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;

/** A plain, linear algorithm for every function on an intracommunicator. */
@McaComponent(framework = "coll", name = "basic", priority = 10)
public final class BasicComponent implements CollComponent {
  public BasicComponent() {}

  @Override
  public Offer<CollModule> query(CollContext context) {
    return context.comm().isInter()
        ? Offer.decline("it is an intercommunicator")
        : Offer.of(new BasicModule());
  }
}
