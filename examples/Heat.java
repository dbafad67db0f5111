import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import javax.imageio.ImageIO;
import mpi.CartComm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShiftParms;

/**
 * Heat spreads through a square plate whose rim is kept cold. Each rank owns a tile, and trades its
 * edges with its neighbours before every step. Rank 0 then checks the result against a serial run,
 * and draws it.
 *
 * <p>Run it with {@code jmca run -n 4 examples/Heat.java [SIDE [STEPS [FILE.png]]]}.
 */
public class Heat {
  private static final int TAG = 0;

  public static void main(String[] args) throws MPIException, IOException {
    MPI.Init(args);
    int side = args.length > 0 ? Integer.parseInt(args[0]) : 512;
    int steps = args.length > 1 ? Integer.parseInt(args[1]) : 1000;
    Path picture = Path.of(args.length > 2 ? args[2] : "heat.png");

    int[] dims = {0, 0};
    CartComm.createDims(MPI.COMM_WORLD.getSize(), dims);
    if (side < dims[0]) {
      throw new IllegalArgumentException("SIDE must be at least " + dims[0] + " for these ranks");
    }
    try (CartComm grid = MPI.COMM_WORLD.createCart(dims, new boolean[2], false)) {
      Tile tile = Tile.of(side, dims, grid.getCoords(grid.getRank()));
      double start = MPI.wtime();
      double[] cells = solve(grid, tile, steps);
      double seconds = MPI.wtime() - start;
      double[] plate = collect(grid, dims, tile, cells);
      if (grid.getRank() == 0) {
        System.out.printf(
            "%d steps on %d x %d cells took %.2f s on %d x %d ranks%n",
            steps, side, side, seconds, dims[0], dims[1]);
        if (!Arrays.equals(plate, solveAlone(Tile.whole(side), steps))) {
          throw new AssertionError("the result differs from the serial one");
        }
        draw(plate, side, picture);
        System.out.println("The result equals the serial one, bit for bit. See " + picture);
      }
    }
    MPI.Finalize();
  }

  /** A rectangle of the plate. Its array has row after row, with a halo of one cell all round. */
  record Tile(int side, int top, int left, int rows, int columns) {
    static Tile whole(int side) {
      return new Tile(side, 0, 0, side, side);
    }

    static Tile of(int side, int[] dims, int[] at) {
      int top = side * at[0] / dims[0];
      int left = side * at[1] / dims[1];
      int bottom = side * (at[0] + 1) / dims[0];
      int right = side * (at[1] + 1) / dims[1];
      return new Tile(side, top, left, bottom - top, right - left);
    }

    int width() {
      return columns + 2;
    }

    /** The halo is at -1, and at {@code rows} or {@code columns}. */
    int index(int row, int column) {
      return (row + 1) * width() + column + 1;
    }

    double[] blank() {
      return new double[(rows + 2) * width()];
    }

    /** A hot ring with a warm bar across it. */
    double[] initial() {
      double[] cells = blank();
      for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
          double y = (top + row + 0.5) / side - 0.5;
          double x = (left + column + 0.5) / side - 0.5;
          boolean ring = Math.abs(Math.hypot(x, y) - 0.3) < 0.05;
          cells[index(row, column)] = ring ? 1 : Math.abs(x + y) < 0.06 ? 0.6 : 0;
        }
      }
      return cells;
    }

    /** This tile's cells within the array of a tile that contains it. */
    Datatype within(Tile outer) throws MPIException {
      int[] sizes = {outer.rows + 2, outer.width()};
      int[] starts = {top - outer.top + 1, left - outer.left + 1};
      Datatype type =
          Datatype.createSubarray(
              sizes, new int[] {rows, columns}, starts, MPI.ORDER_C, MPI.DOUBLE);
      type.commit();
      return type;
    }
  }

  /** One Jacobi step: each cell becomes the mean of its four neighbours. */
  static void relax(double[] now, double[] next, int rows, int width) {
    for (int row = 1; row <= rows; row++) {
      for (int i = row * width + 1; i < (row + 1) * width - 1; i++) {
        next[i] = 0.25 * (now[i - width] + now[i + width] + now[i - 1] + now[i + 1]);
      }
    }
  }

  static double[] solve(CartComm grid, Tile tile, int steps) throws MPIException {
    double[][] cells = {tile.initial(), tile.blank()};
    int first = tile.index(0, 0);
    try (Datatype row = Datatype.createContiguous(tile.columns(), MPI.DOUBLE);
        Datatype column = Datatype.createVector(tile.rows(), 1, tile.width(), MPI.DOUBLE)) {
      row.commit();
      column.commit();
      for (int step = 0; step < steps; step++) {
        double[] now = cells[step % 2];
        trade(grid, 0, now, row, first, tile.index(tile.rows() - 1, 0), tile.width());
        trade(grid, 1, now, column, first, tile.index(0, tile.columns() - 1), 1);
        relax(now, cells[(step + 1) % 2], tile.rows(), tile.width());
      }
    }
    return cells[steps % 2];
  }

  /** Fills both halos of a dimension. At the rim a neighbour is PROC_NULL, so the halo stays 0. */
  static void trade(
      CartComm grid, int dimension, double[] cells, Datatype edge, int first, int last, int gap)
      throws MPIException {
    ShiftParms neighbours = grid.shift(dimension, 1);
    int before = neighbours.getRankSource();
    int after = neighbours.getRankDest();
    var haloBefore = MPI.slice(cells, first - gap);
    var haloAfter = MPI.slice(cells, last + gap);
    grid.sendRecv(MPI.slice(cells, last), 1, edge, after, TAG, haloBefore, 1, edge, before, TAG);
    grid.sendRecv(MPI.slice(cells, first), 1, edge, before, TAG, haloAfter, 1, edge, after, TAG);
  }

  /** Returns the whole plate on rank 0. The datatypes put each tile in its place. */
  static double[] collect(CartComm grid, int[] dims, Tile tile, double[] cells)
      throws MPIException {
    Tile whole = Tile.whole(tile.side());
    double[] plate = grid.getRank() == 0 ? whole.blank() : null;
    try (Datatype inside = tile.within(tile)) {
      var sent = grid.iSend(cells, 1, inside, 0, TAG);
      for (int rank = 0; plate != null && rank < grid.getSize(); rank++) {
        try (Datatype place = Tile.of(tile.side(), dims, grid.getCoords(rank)).within(whole)) {
          grid.recv(plate, 1, place, rank, TAG);
        }
      }
      sent.waitFor();
    }
    return plate;
  }

  static double[] solveAlone(Tile whole, int steps) {
    double[][] cells = {whole.initial(), whole.blank()};
    for (int step = 0; step < steps; step++) {
      relax(cells[step % 2], cells[(step + 1) % 2], whole.rows(), whole.width());
    }
    return cells[steps % 2];
  }

  /** Black is cold; red, yellow and white are ever hotter. */
  static void draw(double[] plate, int side, Path file) throws IOException {
    Tile whole = Tile.whole(side);
    BufferedImage image = new BufferedImage(side, side, BufferedImage.TYPE_INT_RGB);
    for (int y = 0; y < side; y++) {
      for (int x = 0; x < side; x++) {
        float glow = 3 * (float) plate[whole.index(y, x)];
        Color colour = new Color(share(glow), share(glow - 1), share(glow - 2));
        image.setRGB(x, y, colour.getRGB());
      }
    }
    ImageIO.write(image, "png", file.toFile());
  }

  static float share(float glow) {
    return Math.clamp(glow, 0, 1);
  }
}
