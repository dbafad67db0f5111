package org.jmca.itests.comm;

import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.harness.Cases.fails;
import static org.jmca.itests.harness.Ints.BLANK;

import java.util.List;
import java.util.stream.IntStream;
import mpi.CartComm;
import mpi.CartParms;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Grids and graphs, on five ranks. */
final class TopologyCases {
  private TopologyCases() {}

  static void createDimsBalances() throws MPIException {
    assertThat(dims(12, 0, 0)).containsExactly(4, 3);
    assertThat(dims(16, 0, 0, 0)).containsExactly(4, 2, 2);
    assertThat(dims(6, 0, 3, 0)).containsExactly(2, 3, 1);
    assertThat(dims(7, 0, 0)).containsExactly(7, 1);
    fails(MPI.ERR_DIMS, "[0, 3, 0]", () -> dims(7, 0, 3, 0));
  }

  static void aGridKnowsItsShapeAndSlices(Intracomm world) throws MPIException {
    int rank = world.getRank();
    boolean[] periods = {true, false};
    assertThat(world.getTopology()).isEqualTo(UNDEFINED);
    fails(MPI.ERR_ARG, "[2, 3]", () -> world.createCart(new int[] {2, 3}, periods, false));
    try (CartComm original = world.createCart(new int[] {2, 2}, periods, true)) {
      assertThat(original.isNull()).isEqualTo(rank == 4);
      if (rank == 4) {
        return;
      }
      CartComm grid = original.dup();
      CartParms shape = grid.getTopo();
      assertThat(grid.getTopology()).isEqualTo(MPI.CART);
      assertThat(
              List.of(shape.getDimCount(), shape.getDim(1), shape.getCoord(0), shape.getCoord(1)))
          .containsExactly(2, 2, rank / 2, rank % 2);
      assertThat(shape.getPeriod(0)).isTrue();
      assertThat(grid.getCoords(2)).containsExactly(1, 0);
      assertThat(grid.getRank(new int[] {-1, 1})).isEqualTo(3);
      fails(MPI.ERR_ARG, "periodic", () -> grid.getRank(new int[] {0, 2}));
      assertThat(grid.shift(0, 1).getRankDest()).isEqualTo(rank ^ 2);
      assertThat(grid.shift(1, 1).getRankSource()).isEqualTo(rank % 2 == 0 ? PROC_NULL : rank - 1);
      assertThat(grid.map(new int[] {3}, periods)).isEqualTo(rank < 3 ? rank : UNDEFINED);
      try (grid;
          CartComm column = grid.sub(periods);
          CartComm point = grid.sub(new boolean[2])) {
        assertThat(column.allGatherObject(rank)).containsExactly(rank % 2, rank % 2 + 2);
        assertThat(column.getTopo().getPeriod(0)).isTrue();
        assertThat(List.of(point.getSize(), point.getTopo().getDimCount())).containsExactly(1, 0);
        int[] heard = {BLANK, BLANK, BLANK, BLANK};
        grid.neighborAllToAll(new int[] {0, 1, 2, 3}, 1, INT, heard, 1, INT);
        assertThat(heard)
            .containsExactly(1, 0, rank % 2 == 0 ? BLANK : 3, rank % 2 == 0 ? 2 : BLANK);
      }
    }
  }

  static void aGraphMayRepeatAnEdge(Intracomm world) throws MPIException {
    int[] index = {3, 5, 6, 6};
    int[] edges = {1, 1, 2, 0, 0, 0};
    try (GraphComm graph = world.createGraph(index, edges, false)) {
      if (!graph.isNull()) {
        assertThat(graph.getTopology()).isEqualTo(MPI.GRAPH);
        assertThat(graph.getDims().getEdgeCount()).isEqualTo(6);
        assertThat(graph.getNeighbors(0)).containsExactly(1, 1, 2);
        int[] own = graph.getNeighbors(graph.getRank());
        int[] heard = new int[own.length];
        graph.neighborAllGather(new int[] {graph.getRank()}, 1, INT, heard, 1, INT);
        assertThat(heard).isEqualTo(own);
        fails(MPI.ERR_TOPOLOGY, "", graph::getDistGraphNeighbors);
      }
    }
  }

  static void aDistributedGraphIsTheSameWhoeverNamesItsEdges(Intracomm world) throws MPIException {
    int rank = world.getRank();
    int[] before = {(rank + 4) % 5};
    int[] after = {(rank + 1) % 5};
    int[] sources = IntStream.range(0, rank == 3 ? 5 : 0).toArray();
    int[] degrees = IntStream.of(sources).map(_ -> 1).toArray();
    int[] targets = IntStream.of(sources).map(source -> (source + 1) % 5).toArray();
    try (GraphComm told =
            world.createDistGraph(sources, degrees, targets, sources, MPI.INFO_NULL, false);
        GraphComm adjacent = world.createDistGraphAdjacent(before, after, MPI.INFO_NULL, false)) {
      for (GraphComm ring : List.of(told, adjacent)) {
        DistGraphNeighbors edges = ring.getDistGraphNeighbors();
        assertThat(ring.getTopology()).isEqualTo(MPI.DIST_GRAPH);
        assertThat(edges.isWeighted()).isEqualTo(ring == told);
        assertThat(List.of(edges.getInDegree(), edges.getSource(0), edges.getDestination(0)))
            .containsExactly(1, before[0], after[0]);
        int[] heard = {BLANK};
        ring.neighborAllToAll(new int[] {rank}, 1, INT, heard, 1, INT);
        assertThat(heard).isEqualTo(before);
      }
      assertThat(told.getDistGraphNeighbors().getSourceWeight(0)).isEqualTo(before[0]);
    }
  }

  private static int[] dims(int nodes, int... dims) throws MPIException {
    CartComm.createDims(nodes, dims);
    return dims;
  }
}
