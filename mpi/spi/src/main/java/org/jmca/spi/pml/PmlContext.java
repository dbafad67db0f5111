package org.jmca.spi.pml;

import org.jmca.base.Context;
import org.jmca.base.ForwardingContext;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.Routes;

/** What a pml component is queried with: the MCA's services, the rank and its routes. */
public final class PmlContext extends ForwardingContext {
  private final RankView rank;
  private final Routes routes;

  public PmlContext(Context base, RankView rank, Routes routes) {
    super(base);
    this.rank = rank;
    this.routes = routes;
  }

  public RankView rank() {
    return rank;
  }

  public Routes routes() {
    return routes;
  }
}
