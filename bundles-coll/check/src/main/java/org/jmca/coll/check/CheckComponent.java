package org.jmca.coll.check;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;

/** Has the members compare their arguments before each collective, and reports a difference. */
@McaComponent(framework = "coll", name = "check", priority = 1000)
public final class CheckComponent implements CollComponent {
  private static final Param<Boolean> ENABLE =
      Param.bool("enable", false, "Check that ranks agree about each collective, as --check does.")
          .settable();

  public CheckComponent() {}

  @Override
  public Offer<CollModule> query(CollContext context) {
    if (!context.get(ENABLE)) {
      return Offer.decline("coll_check_enable is not set");
    }
    return context.isTeam()
        ? Offer.decline("the program does not see this communicator")
        : Offer.of(
            new CheckModule(new CallComparison(context.rank(), context.comm(), context.log())));
  }

  @Override
  public boolean isSupplement() {
    return true;
  }
}
