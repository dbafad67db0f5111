package org.jmca.runtime.comm;

import java.util.Arrays;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Neighbours;

/** A graph topology that every rank knows whole. */
public final class Graph implements Topology {
  private final int[] index;
  private final int[] edges;

  /**
   * A graph that must fit into a group of {@code groupSize}.
   *
   * @param index for each node, the number of edges of the nodes up to and including it
   * @param edges each node's neighbours in turn
   */
  public Graph(int[] index, int[] edges, int groupSize) {
    if (index.length > groupSize) {
      throw new MpiError(
          ErrorClass.ARG,
          "a graph of " + index.length + " nodes needs more than the group's " + groupSize);
    }
    int total = 0;
    for (int node = 0; node < index.length; node++) {
      if (index[node] < total || index[node] > edges.length) {
        throw new MpiError(
            ErrorClass.ARG,
            "index[%d] is %d, but must lie between %d and the number of edges, %d"
                .formatted(node, index[node], total, edges.length));
      }
      total = index[node];
    }
    this.index = index.clone();
    this.edges = Arrays.copyOf(edges, total);
    for (int neighbour : this.edges) {
      Groups.checkRank(neighbour, index.length);
    }
  }

  public int size() {
    return index.length;
  }

  public int[] index() {
    return index.clone();
  }

  public int[] edges() {
    return edges.clone();
  }

  public int[] neighbours(int rank) {
    Groups.checkRank(rank, size());
    return Arrays.copyOfRange(edges, rank == 0 ? 0 : index[rank - 1], index[rank]);
  }

  @Override
  public Neighbours neighbourhood(int ownRank) {
    int[] ranks = neighbours(ownRank);
    return new Neighbours(ranks, ranks, false);
  }
}
