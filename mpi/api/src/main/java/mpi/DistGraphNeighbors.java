package mpi;

import org.jmca.runtime.comm.DistributedGraph;

/** The calling rank's edges in a distributed graph, in the order of the neighbourhood blocks. */
public final class DistGraphNeighbors {
  private final DistributedGraph graph;

  DistGraphNeighbors(DistributedGraph graph) {
    this.graph = graph;
  }

  /** The number of edges that end here. */
  public int getInDegree() {
    return graph.incoming().size();
  }

  /** The number of edges that start here. */
  public int getOutDegree() {
    return graph.outgoing().size();
  }

  /** Whether the graph was given weights. Without them each edge weighs 1. */
  public boolean isWeighted() {
    return graph.weighted();
  }

  /** The rank at which an incoming edge starts. */
  public int getSource(int i) {
    return graph.incoming().rank(i);
  }

  /** The weight of an incoming edge. */
  public int getSourceWeight(int i) {
    return graph.incoming().weight(i);
  }

  /** The rank at which an outgoing edge ends. */
  public int getDestination(int i) {
    return graph.outgoing().rank(i);
  }

  /** The weight of an outgoing edge. */
  public int getDestinationWeight(int i) {
    return graph.outgoing().weight(i);
  }
}
