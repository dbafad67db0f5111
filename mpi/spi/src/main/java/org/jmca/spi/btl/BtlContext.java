package org.jmca.spi.btl;

import org.jmca.base.Context;
import org.jmca.base.ForwardingContext;
import org.jmca.spi.RankView;

/** What a btl component is queried with: the MCA's services, the rank and its routes. */
public final class BtlContext extends ForwardingContext {
  private final RankView rank;
  private final Routes routes;

  public BtlContext(Context base, RankView rank, Routes routes) {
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
