import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One of several parts of a graph: the vertices that it owns, and the arcs that leave them. */
final class Graph {
  static final long MOST_VERTEX = 999_999_999_999_999_999L;

  record Arc(long to, int weight) {}

  private final int part;
  private final int parts;
  private final Map<Long, List<Arc>> leaving = new HashMap<>();
  private long numbered;
  private long arcs;

  Graph(int part, int parts) {
    this.part = part;
    this.parts = parts;
  }

  int ownerOf(long vertex) {
    return (int) (vertex % parts);
  }

  /** Says that the vertices are 1 to {@code count}. Otherwise they are those that arcs name. */
  void numberFromOne(long count) {
    numbered = count;
  }

  /** Keeps what concerns this part. */
  void add(long from, long to, int weight) {
    if (ownerOf(from) == part) {
      leaving.computeIfAbsent(from, _ -> new ArrayList<>()).add(new Arc(to, weight));
      arcs++;
    }
    if (ownerOf(to) == part) {
      leaving.computeIfAbsent(to, _ -> new ArrayList<>());
    }
  }

  List<Arc> arcsFrom(long vertex) {
    return leaving.getOrDefault(vertex, List.of());
  }

  boolean has(long vertex) {
    return leaving.containsKey(vertex)
        || (vertex >= 1 && vertex <= numbered && ownerOf(vertex) == part);
  }

  long lowestVertex() {
    return numbered > 0 ? 1 : leaving.keySet().stream().min(Long::compare).orElse(Long.MAX_VALUE);
  }

  long vertices() {
    return numbered > 0
        ? Math.floorDiv(numbered - part, parts) + Math.min(part, 1)
        : leaving.size();
  }

  long arcs() {
    return arcs;
  }
}
