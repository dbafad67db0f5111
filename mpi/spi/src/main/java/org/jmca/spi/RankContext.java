package org.jmca.spi;

import org.jmca.base.Context;
import org.jmca.base.ForwardingContext;

/** What a component is queried with: the MCA's services, and the rank that it would serve. */
public final class RankContext extends ForwardingContext {
  private final RankView rank;

  public RankContext(Context base, RankView rank) {
    super(base);
    this.rank = rank;
  }

  public RankView rank() {
    return rank;
  }
}
