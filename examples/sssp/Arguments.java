import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.SplittableRandom;

/** The command line. */
record Arguments(Input input, OptionalLong source, boolean print, boolean verify) {
  private static final String USAGE =
      """
      give one graph
        FILE                     DIMACS (.gr), or lines of FROM TO [WEIGHT]
        --random VERTICES ARCS   the same random graph in every run
      and any of
        --source VERTEX          where the paths start; by default the lowest vertex
        --print                  list each vertex that is reached, with its distance
        --no-verify              skip the check, for which rank 0 loads the whole graph""";

  private static final int MOST_RANDOM_WEIGHT = 100;

  /** Offers every arc of a graph; a rank's part keeps its own. */
  @FunctionalInterface
  interface Input {
    void readInto(Graph graph);
  }

  static Arguments parse(String[] args) {
    Deque<String> words = new ArrayDeque<>(List.of(args));
    Input input = null;
    OptionalLong source = OptionalLong.empty();
    boolean print = false;
    boolean verify = true;
    while (!words.isEmpty()) {
      String word = words.remove();
      switch (word) {
        case "--source" -> source = OptionalLong.of(next(words, "source", Graph.MOST_VERTEX));
        case "--print" -> print = true;
        case "--no-verify" -> verify = false;
        default -> {
          if (input != null || (word.startsWith("-") && !word.equals("--random"))) {
            throw new BadInput("'" + word + "' is out of place; " + USAGE);
          }
          input =
              word.equals("--random")
                  ? random(next(words, "number of vertices"), next(words, "number of arcs"))
                  : graph -> GraphFile.read(Path.of(word), graph);
        }
      }
    }
    if (input == null) {
      throw new BadInput(USAGE);
    }
    return new Arguments(input, source, print, verify);
  }

  private static Input random(long vertices, long arcs) {
    if (vertices == 0) {
      throw new BadInput("a graph needs a vertex");
    }
    return graph -> {
      SplittableRandom random = new SplittableRandom(vertices);
      graph.numberFromOne(vertices);
      for (long arc = 0; arc < arcs; arc++) {
        long from = 1 + random.nextLong(vertices);
        graph.add(from, 1 + random.nextLong(vertices), 1 + random.nextInt(MOST_RANDOM_WEIGHT));
      }
    };
  }

  private static long next(Deque<String> words, String what) {
    return next(words, what, Integer.MAX_VALUE);
  }

  private static long next(Deque<String> words, String what, long most) {
    return BadInput.number(words.isEmpty() ? "" : words.remove(), what, most);
  }
}
