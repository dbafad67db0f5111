package org.jmca.runtime.comm;

import org.jmca.spi.Neighbours;

/** The immutable arrangement of a communicator's ranks. */
public sealed interface Topology permits Grid, Graph, DistributedGraph {
  /** The blocks of the neighbourhood collectives, for the calling rank. */
  Neighbours neighbourhood(int ownRank);
}
