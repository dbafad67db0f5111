import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/** The sequential reference. */
final class Dijkstra {
  private record Path(long end, long length) {}

  private Dijkstra() {}

  static Map<Long, Long> distances(Graph graph, long source) {
    Map<Long, Long> settled = new HashMap<>();
    Queue<Path> paths = new PriorityQueue<>(Comparator.comparingLong(Path::length));
    for (Path path = new Path(source, 0); path != null; path = paths.poll()) {
      if (settled.putIfAbsent(path.end, path.length) == null) {
        for (Graph.Arc arc : graph.arcsFrom(path.end)) {
          paths.add(new Path(arc.to(), path.length + arc.weight()));
        }
      }
    }
    return settled;
  }
}
