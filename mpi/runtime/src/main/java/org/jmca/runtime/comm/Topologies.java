package org.jmca.runtime.comm;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Makes communicators with a topology. Each call is collective, and keeps the order of the ranks. A
 * rank that is left over gets null.
 */
public final class Topologies {
  // An edge as its ends hear of it.
  private static final int FROM = 0;
  private static final int TO = 1;
  private static final int WEIGHT = 2;
  private static final int FIELDS = 3;

  private Topologies() {}

  public static @Nullable OpenCommunicator grid(
      OpenCommunicator parent, int[] dims, boolean[] periods) {
    Grid grid = new Grid(dims, periods, parent.view().size());
    return firstRanks(parent, grid.size(), grid);
  }

  /** Cuts a grid into the slices that keep some of its dimensions. */
  public static OpenCommunicator slice(OpenCommunicator parent, boolean[] keep) {
    Grid grid = parent.topology(Grid.class);
    Grid slice = grid.slice(keep);
    return Subsets.partition(parent, grid.sliceOrigin(parent.view().rank(), keep), slice);
  }

  public static @Nullable OpenCommunicator graph(
      OpenCommunicator parent, int[] index, int[] edges) {
    Graph graph = new Graph(index, edges, parent.view().size());
    return firstRanks(parent, graph.size(), graph);
  }

  /** A distributed graph for which each rank gives its own edges. */
  public static OpenCommunicator adjacent(OpenCommunicator parent, DistributedGraph graph) {
    return parent.registry().open(Exchanges.agreeOnId(parent), parent.view().local(), graph);
  }

  /**
   * A distributed graph for which any rank gives any edges: {@code degrees[i]} of them, in turn,
   * start at {@code sources[i]}.
   */
  public static OpenCommunicator distributed(
      OpenCommunicator parent,
      int[] sources,
      int[] degrees,
      int[] destinations,
      int @Nullable [] weights) {
    int size = parent.view().size();
    int[] starts = startOfEachEdge(sources, degrees, destinations.length, size);
    Edges ends = new Edges(Arrays.copyOf(destinations, starts.length), weights, size);
    IntStream.Builder[] news = new IntStream.Builder[size];
    Arrays.setAll(news, _ -> IntStream.builder());
    for (int edge = 0; edge < starts.length; edge++) {
      for (int rank : IntStream.of(starts[edge], ends.rank(edge)).distinct().toArray()) {
        news[rank].add(starts[edge]).add(ends.rank(edge)).add(ends.weight(edge));
      }
    }
    int[][] blocks =
        Arrays.stream(news).map(block -> block.build().toArray()).toArray(int[][]::new);
    int[] heard = Exchanges.allToAll(parent, blocks);
    Edges incoming = ownEdges(parent, heard, TO, FROM);
    Edges outgoing = ownEdges(parent, heard, FROM, TO);
    return adjacent(parent, new DistributedGraph(incoming, outgoing, weights != null));
  }

  private static int[] startOfEachEdge(int[] sources, int[] degrees, int edges, int size) {
    if (degrees.length < sources.length) {
      throw new MpiError(
          ErrorClass.ARG,
          degrees.length + " degrees are too few for " + sources.length + " sources");
    }
    IntStream.Builder starts = IntStream.builder();
    int left = edges;
    for (int i = 0; i < sources.length; i++) {
      int source = Groups.checkRank(sources[i], size);
      if (degrees[i] < 0 || degrees[i] > left) {
        throw new MpiError(
            ErrorClass.ARG,
            "degrees[%d] is %d, but must lie between 0 and the %d destinations that are left"
                .formatted(i, degrees[i], left));
      }
      left -= degrees[i];
      IntStream.range(0, degrees[i]).forEach(_ -> starts.add(source));
    }
    return starts.build().toArray();
  }

  private static Edges ownEdges(OpenCommunicator parent, int[] heard, int nearEnd, int farEnd) {
    int[] own =
        IntStream.iterate(0, at -> at < heard.length, at -> at + FIELDS)
            .filter(at -> heard[at + nearEnd] == parent.view().rank())
            .toArray();
    return new Edges(
        Arrays.stream(own).map(at -> heard[at + farEnd]).toArray(),
        Arrays.stream(own).map(at -> heard[at + WEIGHT]).toArray(),
        parent.view().size());
  }

  private static @Nullable OpenCommunicator firstRanks(
      OpenCommunicator parent, int count, Topology topology) {
    Members members = Members.of(parent.view().local().stream().limit(count).toArray());
    return parent.registry().openIfMember(Exchanges.agreeOnId(parent), members, topology);
  }
}
