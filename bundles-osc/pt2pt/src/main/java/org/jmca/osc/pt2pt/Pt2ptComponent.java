package org.jmca.osc.pt2pt;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.osc.Flavor;
import org.jmca.spi.osc.OscComponent;
import org.jmca.spi.osc.OscContext;
import org.jmca.spi.osc.OscModule;

/** Serves a window by messages, which each target applies to its own memory. */
@McaComponent(framework = "osc", name = "pt2pt", priority = 10, wire = 2)
public final class Pt2ptComponent implements OscComponent {
  public Pt2ptComponent() {}

  @Override
  public Offer<OscModule> query(OscContext context) {
    return context.flavor() == Flavor.SHARED && context.comm().size() > 1
        ? Offer.decline("messages cannot share memory")
        : Offer.of(new Pt2ptModule(context));
  }
}
