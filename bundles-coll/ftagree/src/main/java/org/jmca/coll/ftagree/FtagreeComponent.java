package org.jmca.coll.ftagree;

import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.coll.Agreement;
import org.jmca.spi.coll.Call;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.coll.Collective;
import org.jmca.spi.coll.Planner;
import org.jmca.spi.coll.Schedule;
import org.jmca.spi.coll.Vote;

/** Serves {@code agree} and {@code shrink}, which end whoever dies. */
@McaComponent(framework = "coll", name = "ftagree", priority = 30)
public final class FtagreeComponent implements CollComponent {
  private static final class FtagreeModule implements CollModule, Agreement.Protocol {
    @Override
    public boolean provides(Collective collective) {
      return false;
    }

    @Override
    public void plan(Call call, Schedule schedule, Planner next) {
      next.plan(call, schedule);
    }

    @Override
    public Agreement.Protocol agreement() {
      return this;
    }

    @Override
    public Agreement begin(Agreement.Group group, Vote own) {
      return new Consensus(group, own);
    }
  }

  public FtagreeComponent() {}

  @Override
  public Offer<CollModule> query(CollContext context) {
    return context.isTeam() ? Offer.decline("it is a team") : Offer.of(new FtagreeModule());
  }

  @Override
  public boolean isSupplement() {
    return true;
  }
}
