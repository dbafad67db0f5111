import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileReader;
import java.io.IOException;
import java.io.LineNumberReader;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Reads a graph in either of two formats. The first line that is no comment tells which.
 *
 * <pre>
 *   c DIMACS              # an edge list
 *   p sp 3 2              0 1 7
 *   a 1 2 7               1 2 4
 *   a 2 3 4
 * </pre>
 *
 * In an edge list, commas or semicolons may part the fields, and without weights each arc has 1.
 */
final class GraphFile {
  // A spreadsheet's #N/A or #DIV/0! is a bad value, and no comment.
  private static final Pattern COMMENT =
      Pattern.compile("(?s)^\\h*([cC](\\h.*)?$|%.*)|#(?!N/A|[A-Z/0]+[!?]).*");
  private static final Pattern EMPTY_ROW = Pattern.compile("[\\h,;]*");
  private static final Pattern BLANKS = Pattern.compile("\\h+");
  private static final Pattern COMMA = Pattern.compile("\\h*,\\h*");
  private static final Pattern SEMICOLON = Pattern.compile("\\h*;\\h*");

  private final Graph graph;
  private long vertices = -1;
  private long promisedArcs;
  private long arcs;
  private int columns;

  private GraphFile(Graph graph) {
    this.graph = graph;
  }

  static void read(Path path, Graph graph) {
    GraphFile file = new GraphFile(graph);
    try (LineNumberReader lines = new LineNumberReader(new FileReader(path.toFile(), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        try {
          file.take(line.replace("\uFEFF", ""));
        } catch (BadInput bad) {
          throw new BadInput(path + ":" + lines.getLineNumber() + ": " + bad.getMessage());
        }
      }
    } catch (IOException failure) {
      throw new BadInput("cannot read " + failure.getMessage());
    }
    if (file.isDimacs() && file.arcs != file.promisedArcs) {
      throw new BadInput(
          "%s has %d arcs, but its 'p' line says %d".formatted(path, file.arcs, file.promisedArcs));
    }
    if (file.vertices <= 0 && file.arcs == 0) {
      throw new BadInput(path + " has no vertex");
    }
  }

  private boolean isDimacs() {
    return vertices >= 0;
  }

  private void take(String line) {
    if (line.indexOf(0) >= 0) {
      throw new BadInput("this is not UTF-8 text; unpack it, or save it as UTF-8");
    }
    if (line.startsWith("%%MatrixMarket")) {
      throw new BadInput("this is a Matrix Market file; remove its banner and its size line");
    }
    String text = COMMENT.matcher(line).replaceAll("").replace('"', ' ').strip();
    if (EMPTY_ROW.matcher(text).matches()) {
      return;
    }
    Pattern separator = text.contains(";") ? SEMICOLON : text.contains(",") ? COMMA : BLANKS;
    String[] fields = separator.split(text, -1);
    String kind = fields[0].toLowerCase(Locale.ROOT);
    if (kind.equals("p") && !isDimacs() && arcs == 0) {
      takeProblem(fields);
    } else if (isDimacs() || kind.equals("a")) {
      takeArc(kind, fields);
    } else {
      takeEdge(fields);
    }
  }

  private void takeProblem(String[] fields) {
    if (fields.length != 4 || !fields[1].equalsIgnoreCase("sp")) {
      throw new BadInput("expected 'p sp VERTICES ARCS'");
    }
    vertices = BadInput.number(fields[2], "number of vertices", Graph.MOST_VERTEX);
    promisedArcs = BadInput.number(fields[3], "number of arcs", Graph.MOST_VERTEX);
    graph.numberFromOne(vertices);
  }

  private void takeArc(String kind, String[] fields) {
    if (!isDimacs()) {
      throw new BadInput("the line 'p sp VERTICES ARCS' must come before the arcs");
    }
    if (fields.length != 4 || !kind.equals("a")) {
      throw new BadInput("expected 'a FROM TO WEIGHT'");
    }
    long from = vertex(fields[1]);
    long to = vertex(fields[2]);
    if (Math.min(from, to) < 1 || Math.max(from, to) > vertices) {
      throw new BadInput(
          "the arc from %d to %d leaves the vertices 1 to %d".formatted(from, to, vertices));
    }
    add(from, to, fields[3]);
  }

  private void takeEdge(String[] fields) {
    if (arcs == 0 && !fields[0].matches("[-+]?[0-9].*")) {
      throw new BadInput(
          BadInput.quote(fields[0]) + " is no vertex; begin a title or header with #");
    }
    columns = arcs == 0 ? Math.clamp(fields.length, 2, 3) : columns;
    if (fields.length != columns) {
      throw new BadInput(
          "expected the %d fields FROM TO%s, but there are %d"
              .formatted(columns, columns == 3 ? " WEIGHT" : "", fields.length));
    }
    add(vertex(fields[0]), vertex(fields[1]), columns == 3 ? fields[2] : "1");
  }

  private void add(long from, long to, String weight) {
    graph.add(from, to, (int) BadInput.number(weight, "weight", Integer.MAX_VALUE));
    arcs++;
  }

  private static long vertex(String text) {
    return BadInput.number(text, "vertex", Graph.MOST_VERTEX);
  }
}
