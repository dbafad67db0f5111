package org.jmca.runtime.comm;

import org.jmca.spi.Neighbours;

/** A graph topology of which each rank knows only the edges that end or start at it. */
public record DistributedGraph(Edges incoming, Edges outgoing, boolean weighted)
    implements Topology {

  @Override
  public Neighbours neighbourhood(int ownRank) {
    return new Neighbours(incoming.ranks(), outgoing.ranks(), false);
  }
}
