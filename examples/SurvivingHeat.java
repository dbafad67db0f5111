import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Heat spreads through a square plate, and a rank dies on the way. Each rank owns some rows, and at
 * every checkpoint gives its neighbour a copy. The survivors deal the rows out again, go on from
 * the last checkpoint, and check the result against a serial run.
 *
 * <p>Run it with {@code jmca run --with-ft ulfm -n 4 examples/SurvivingHeat.java [SIDE [STEPS]]}.
 * Kill more ranks yourself, if you like.
 */
public class SurvivingHeat {
  private static final int STEPS_PER_CHECKPOINT = 100;
  private static final int TAG = 0;

  /** The rows that one rank keeps of a step, by their numbers: its own and its neighbour's. */
  record Checkpoint(int step, TreeMap<Integer, double[]> rows) {}

  private static int side;
  private static int steps;

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    side = args.length > 0 ? Integer.parseInt(args[0]) : 512;
    steps = args.length > 1 ? Integer.parseInt(args[1]) : 1000;
    Intracomm comm = MPI.COMM_WORLD;
    comm.setErrhandler(MPI.ERRORS_RETURN);
    if (side < comm.getSize() || steps < 1) {
      throw new IllegalArgumentException("each rank needs a row, and STEPS is at least 1");
    }

    Checkpoint saved = new Checkpoint(0, new TreeMap<>());
    boolean recovering = false;
    while (true) {
      Checkpoint next = null;
      try {
        next = recovering ? dealOut(comm, saved) : advance(comm, saved);
      } catch (MPIException e) {
        requireFault(e);
        comm.revoke(); // Others may be waiting for this rank, which lives.
      }
      recovering = !allSay(comm, next != null);
      if (recovering) {
        comm = comm.shrink();
      } else if ((saved = next).step() > steps) {
        break;
      }
    }
    if (comm.getRank() == 0) {
      check(saved);
    }
    MPI.Finalize();
  }

  /** Every survivor gets the same answer, so all keep the new checkpoint or none does. */
  static boolean allSay(Intracomm comm, boolean yes) throws MPIException {
    try {
      return comm.agree(yes ? 1 : 0) == 1;
    } catch (MPIException e) {
      requireFault(e);
      return false;
    }
  }

  static void requireFault(MPIException e) throws MPIException {
    if (e.getErrorClass() != MPI.ERR_PROC_FAILED && e.getErrorClass() != MPI.ERR_REVOKED) {
      throw e;
    }
  }

  /** Computes up to the next checkpoint. One step past the end, rank 0 has the whole plate. */
  static Checkpoint advance(Intracomm comm, Checkpoint from) throws MPIException {
    int rank = comm.getRank();
    int size = comm.getSize();
    if (from.step() == steps) {
      TreeMap<Integer, double[]> plate = new TreeMap<>();
      List<TreeMap<Integer, double[]>> parts = comm.gatherObject(from.rows(), 0);
      if (rank == 0) {
        parts.forEach(plate::putAll);
      }
      return new Checkpoint(steps + 1, plate);
    }
    int first = side * rank / size;
    double[][] cells = strip(from, first, side * (rank + 1) / size);
    int rows = cells.length - 2;
    int above = rank == 0 ? MPI.PROC_NULL : rank - 1;
    int below = rank == size - 1 ? MPI.PROC_NULL : rank + 1;
    int end = Math.min(steps, from.step() + STEPS_PER_CHECKPOINT);
    for (int step = from.step(); step < end; step++) {
      if (step == steps / 2 + 10 && size > 1 && size == MPI.COMM_WORLD.getSize() && rank == 1) {
        Runtime.getRuntime().halt(1);
      }
      trade(comm, cells[1], above, cells[rows + 1], below);
      trade(comm, cells[rows], below, cells[0], above);
      cells = relax(cells);
    }
    return save(comm, end, cells, first);
  }

  static void trade(Intracomm comm, double[] out, int to, double[] in, int from)
      throws MPIException {
    comm.sendRecv(out, out.length, MPI.DOUBLE, to, TAG, in, in.length, MPI.DOUBLE, from, TAG);
  }

  /** Keeps this rank's rows, and those of the rank before it. */
  static Checkpoint save(Intracomm comm, int step, double[][] cells, int first)
      throws MPIException {
    TreeMap<Integer, double[]> rows = new TreeMap<>();
    for (int row = 1; row < cells.length - 1; row++) {
      rows.put(first + row - 1, cells[row]);
    }
    int size = comm.getSize();
    var sent = comm.iSendObject(rows, (comm.getRank() + 1) % size, TAG);
    Map<Integer, double[]> neighbours = comm.recvObject((comm.getRank() + size - 1) % size, TAG);
    sent.waitFor();
    rows.putAll(neighbours);
    return new Checkpoint(step, rows);
  }

  /** Gives each survivor its new rows. If two neighbours have died, some are gone for good. */
  static Checkpoint dealOut(Intracomm comm, Checkpoint saved) throws MPIException {
    int size = comm.getSize();
    List<TreeMap<Integer, double[]>> shares = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      shares.add(new TreeMap<>(saved.rows().subMap(side * rank / size, side * (rank + 1) / size)));
    }
    TreeMap<Integer, double[]> rows = new TreeMap<>();
    comm.allToAllObject(shares).forEach(rows::putAll);
    int step = comm.allReduce(rows.size(), MPI.SUM) == side ? saved.step() : 0;
    if (comm.getRank() == 0) {
      System.out.println(size + " ranks go on from step " + step);
    }
    int first = side * comm.getRank() / size;
    int end = side * (comm.getRank() + 1) / size;
    return save(comm, step, strip(new Checkpoint(step, rows), first, end), first);
  }

  /** The rows from first up to end, with a cold halo all round. At step 0, a hot ring. */
  static double[][] strip(Checkpoint saved, int first, int end) {
    double[][] cells = new double[end - first + 2][side + 2];
    for (int row = first; row < end; row++) {
      double y = (row + 0.5) / side - 0.5;
      for (int column = 1; column <= side; column++) {
        boolean hot = Math.abs(Math.hypot((column - 0.5) / side - 0.5, y) - 0.3) < 0.05;
        cells[row - first + 1][column] =
            saved.step() > 0 ? saved.rows().get(row)[column] : hot ? 1 : 0;
      }
    }
    return cells;
  }

  /** One Jacobi step: each cell becomes the mean of its four neighbours. */
  static double[][] relax(double[][] now) {
    double[][] next = new double[now.length][side + 2];
    for (int row = 1; row < now.length - 1; row++) {
      for (int i = 1; i <= side; i++) {
        next[row][i] =
            0.25 * (now[row - 1][i] + now[row + 1][i] + now[row][i - 1] + now[row][i + 1]);
      }
    }
    return next;
  }

  static void check(Checkpoint result) throws MPIException {
    double[][] serial = strip(new Checkpoint(0, new TreeMap<>()), 0, side);
    for (int step = 0; step < steps; step++) {
      serial = relax(serial);
    }
    if (!Arrays.deepEquals(
        result.rows().values().toArray(), Arrays.copyOfRange(serial, 1, side + 1))) {
      System.err.println("The result differs from the serial one.");
      MPI.COMM_WORLD.abort(1);
    }
    System.out.println("The result equals the serial one, bit for bit.");
  }
}
