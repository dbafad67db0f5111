import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Passes a token round all ranks. Each adds its own number, so rank 0 can check what comes back.
 *
 * <p>Run it with {@code jmca run -n 4 examples/Ring.java}.
 */
public class Ring {
  private static final int TAG = 0;

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Comm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int size = world.getSize();
    int next = (rank + 1) % size;
    int previous = (rank + size - 1) % size;

    int[] token = {0};
    if (rank == 0) {
      world.sendRecvReplace(token, 1, MPI.INT, next, TAG, previous, TAG);
      System.out.println("The token went round " + size + " ranks and came back as " + token[0]);
    } else {
      world.recv(token, 1, MPI.INT, previous, TAG);
      System.out.println("Rank " + rank + " got " + token[0] + " from rank " + previous);
      token[0] += rank;
      world.send(token, 1, MPI.INT, next, TAG);
    }
    MPI.Finalize();
  }
}
