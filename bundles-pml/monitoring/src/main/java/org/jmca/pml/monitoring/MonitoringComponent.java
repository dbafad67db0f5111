package org.jmca.pml.monitoring;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.pml.PmlContext;
import org.jmca.spi.pml.PmlModule;

/**
 * Counts what the rank sends. It is the outermost wrapper, so it sees no other wrapper's traffic.
 */
@McaComponent(framework = "pml", name = "monitoring", priority = 100)
public final class MonitoringComponent implements PmlComponent {
  private static final Param<Boolean> ENABLE =
      Param.bool(
              "enable",
              false,
              "Count sent messages by peer and by size. jmca run --report turns it on.")
          .level(4)
          .settable();

  public MonitoringComponent() {}

  @Override
  public Offer<PmlModule> query(PmlContext context) {
    if (!context.get(ENABLE)) {
      return Offer.decline("pml_monitoring_enable is off");
    }
    context.counter("modules", "How often it has been chosen.").increment();
    Tally tally = new Tally(context, context.rank().worldSize());
    return Offer.wrapping(inner -> new MonitoringModule(inner, tally));
  }

  @Override
  public boolean isSupplement() {
    return true;
  }
}
