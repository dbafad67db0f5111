import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Finds the shortest paths from one vertex of a directed graph that is spread over the ranks, and
 * checks them against sequential Dijkstra.
 *
 * <p>Run it with {@code jmca run -n 4 examples/sssp/ShortestPaths.java examples/sssp/towns.gr}.
 */
public class ShortestPaths {
  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    int status = run(MPI.COMM_WORLD, args);
    MPI.Finalize();
    System.exit(status);
  }

  private static int run(Intracomm world, String[] args) throws MPIException {
    int rank = world.getRank();
    Graph part = new Graph(rank, world.getSize());
    Arguments arguments = null;
    String problem = null;
    try {
      arguments = Arguments.parse(args);
      arguments.input().readInto(part);
    } catch (BadInput bad) {
      problem = bad.getMessage();
    }
    long firstToFail = reduce(world, problem == null ? Long.MAX_VALUE : rank, MPI.MIN);
    if (firstToFail != Long.MAX_VALUE) {
      return firstToFail == rank ? complain(problem) : 0;
    }

    long source = arguments.source().orElse(reduce(world, part.lowestVertex(), MPI.MIN));
    if (reduce(world, part.has(source) ? 1 : 0, MPI.SUM) == 0) {
      return rank == 0 ? complain("the graph has no vertex " + source) : 0;
    }
    long vertices = reduce(world, part.vertices(), MPI.SUM);
    long arcs = reduce(world, part.arcs(), MPI.SUM);
    Map<Long, Long> distances = gather(world, new Relaxation(world, part).from(source));
    if (rank != 0) {
      return 0;
    }

    System.out.printf(
        "%d vertices, %d arcs; vertex %d reaches %d%n", vertices, arcs, source, distances.size());
    var farthest = distances.entrySet().stream().max(Map.Entry.comparingByValue()).orElseThrow();
    System.out.printf("The farthest is %d, at %d%n", farthest.getKey(), farthest.getValue());
    if (arguments.print()) {
      List<String> lines = new ArrayList<>();
      distances.forEach((vertex, distance) -> lines.add(vertex + " " + distance));
      System.out.println(String.join("\n", lines));
    }
    return arguments.verify() ? verify(arguments, source, distances) : 0;
  }

  private static int verify(Arguments arguments, long source, Map<Long, Long> distances) {
    Graph whole = new Graph(0, 1);
    arguments.input().readInto(whole);
    if (!Dijkstra.distances(whole, source).equals(distances)) {
      System.err.println("ShortestPaths: sequential Dijkstra finds other distances");
      return 1;
    }
    System.out.println("Sequential Dijkstra agrees");
    return 0;
  }

  /** At rank 0, the distances of all ranks by vertex. */
  private static Map<Long, Long> gather(Intracomm world, Map<Long, Long> own) throws MPIException {
    long[] pairs = new long[2 * own.size()];
    int at = 0;
    for (Map.Entry<Long, Long> entry : own.entrySet()) {
      pairs[at++] = entry.getKey();
      pairs[at++] = entry.getValue();
    }
    int[] counts = new int[world.getSize()];
    world.gather(new int[] {pairs.length}, 1, MPI.INT, counts, 1, MPI.INT, 0);
    int[] starts = new int[counts.length + 1];
    for (int rank = 0; rank < counts.length; rank++) {
      starts[rank + 1] = starts[rank] + counts[rank];
    }
    long[] all = new long[starts[counts.length]];
    world.gatherv(pairs, pairs.length, MPI.LONG, all, counts, starts, MPI.LONG, 0);
    Map<Long, Long> distances = new TreeMap<>();
    for (int i = 0; i < all.length; i += 2) {
      distances.put(all[i], all[i + 1]);
    }
    return distances;
  }

  private static long reduce(Intracomm world, long own, mpi.Op op) throws MPIException {
    long[] value = {own};
    world.allReduce(value, 1, MPI.LONG, op);
    return value[0];
  }

  private static int complain(String problem) {
    System.err.println("ShortestPaths: " + problem);
    return 2;
  }
}
