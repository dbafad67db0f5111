package org.jmca.coll.han;

import org.jmca.base.Context;
import org.jmca.base.Counter;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.Communicator;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.coll.CollContext;
import org.jmca.spi.coll.CollModule;
import org.jmca.spi.coll.Team;

/** Works within each host first, so that only one rank of a host talks to the other hosts. */
@McaComponent(framework = "coll", name = "han", priority = 35)
public final class HanComponent implements CollComponent {
  public HanComponent() {}

  @Override
  public void register(Context context) {
    calls(context);
  }

  @Override
  public Offer<CollModule> query(CollContext context) {
    Communicator comm = context.comm();
    if (comm.isInter()) {
      return Offer.decline("it is an intercommunicator");
    }
    if (Hosts.areOne(comm, context.rank())) {
      return Offer.decline("all of its ranks are on one host");
    }
    Hosts hosts = new Hosts(comm, context.rank());
    if (hosts.count() == 1) {
      return Offer.decline("all of its ranks have one host's name");
    }
    if (hosts.count() == comm.size()) {
      return Offer.decline("no host has more than one of its ranks");
    }
    int[] near = hosts.ranksOn(hosts.of(comm.rank()));
    Team local = context.team(Team.subset(comm, "one host", near));
    Team leaders =
        near[0] == comm.rank()
            ? context.team(Team.subset(comm, "the hosts' leaders", hosts.leaders()))
            : null;
    return Offer.of(new HanModule(hosts, local, leaders, calls(context)));
  }

  private static Counter calls(Context context) {
    return context.counter("calls", "Calls that were served in two levels.");
  }

  @Override
  public boolean isSupplement() {
    return true;
  }
}
