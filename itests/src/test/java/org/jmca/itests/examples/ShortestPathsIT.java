package org.jmca.itests.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jmca.itests.harness.Distribution;
import org.jmca.itests.harness.Launch;
import org.jmca.itests.harness.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShortestPathsIT {
  private static final Path EXAMPLE = Distribution.CHECKOUT.resolve("examples/sssp");
  private static final String AGREES = "Sequential Dijkstra agrees";

  @TempDir Path folder;

  @Test
  void readsDimacs() {
    assertThat(run(4, EXAMPLE.resolve("towns.gr"), "--print").assertClean().lines())
        .containsExactly(
            "7 vertices, 10 arcs; vertex 1 reaches 6",
            "The farthest is 5, at 25",
            "1 0",
            "2 7",
            "3 8",
            "4 19",
            "5 25",
            "6 10",
            AGREES);
  }

  @Test
  void anEdgeListFromASpreadsheetGivesBellmanFordsDistances() throws IOException {
    int vertices = 400;
    Random random = new Random(7);
    List<int[]> arcs = new ArrayList<>();
    StringBuilder text = new StringBuilder("\uFEFF# from, to, weight\r\n\r\n");
    for (int i = 0; i < 4 * vertices; i++) {
      int[] arc = {i % vertices, random.nextInt(vertices), random.nextInt(50)};
      arcs.add(arc);
      text.append("\"%d\", %d,%d.0 \r\n".formatted(arc[0], arc[1], arc[2]));
    }
    long[] distances = new long[vertices];
    Arrays.fill(distances, Integer.MAX_VALUE);
    distances[5] = 0;
    for (int pass = 0; pass < vertices; pass++) {
      arcs.forEach(a -> distances[a[1]] = Math.min(distances[a[1]], distances[a[0]] + a[2]));
    }

    List<String> lines = run(3, file(text), "--source", 5, "--print").assertClean().lines();
    assertThat(lines.subList(2, lines.size() - 1))
        .hasSizeGreaterThan(vertices / 2)
        .isEqualTo(
            IntStream.range(0, vertices)
                .filter(vertex -> distances[vertex] < Integer.MAX_VALUE)
                .mapToObj(vertex -> vertex + " " + distances[vertex])
                .toList());
  }

  @Test
  void generatesAGraph() {
    assertThat(run(3, "--random", 20_000, 160_000).assertClean().out())
        .startsWith("20000 vertices, 160000 arcs; vertex 1 reaches 19")
        .contains(AGREES);
  }

  @Test
  void aDamagedFileIsNamedOnce() throws IOException {
    Outcome spoilt = run(2, file("1,2,3\n#N/A,3,4\n")).assertStatus(2);
    assertThat(spoilt.err()).containsOnlyOnce("graph:2: the vertex must be").contains("'#N/A'");
    run(1, file("p sp 3 2\na 1 2 5\n")).assertFailed("has 1 arcs, but its 'p' line says 2");
  }

  private Path file(CharSequence text) throws IOException {
    return Files.writeString(folder.resolve("graph"), text);
  }

  private static Outcome run(int ranks, Object... args) {
    return Launch.jmca("run", "-n", ranks, EXAMPLE.resolve("ShortestPaths.java"))
        .args(args)
        .mca("mca_base_guard", true)
        .run();
  }
}
