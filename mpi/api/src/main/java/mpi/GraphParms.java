package mpi;

import org.jmca.runtime.comm.Graph;

/** A graph, as it was given to {@link Intracomm#createGraph}. */
public final class GraphParms {
  private final int[] index;
  private final int[] edges;

  GraphParms(Graph graph) {
    index = graph.index();
    edges = graph.edges();
  }

  /** The number of nodes. */
  public int getIndexCount() {
    return index.length;
  }

  /** The number of edges of the nodes 0 to {@code i}. */
  public int getIndex(int i) {
    return index[i];
  }

  /** The number of edges. */
  public int getEdgeCount() {
    return edges.length;
  }

  /** The node that an edge leads to. */
  public int getEdge(int i) {
    return edges[i];
  }
}
