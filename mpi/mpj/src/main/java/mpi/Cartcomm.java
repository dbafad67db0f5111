package mpi;

import static mpi.MPIException.guard;
import static mpi.MPIException.guardVoid;

import java.util.Objects;
import org.jmca.runtime.comm.Grid;
import org.jmca.runtime.comm.OpenCommunicator;
import org.jmca.runtime.comm.Topologies;

/** A communicator whose ranks form a grid, in row-major order. */
public final class Cartcomm extends Intracomm {
  Cartcomm(OpenCommunicator comm) {
    super(comm);
  }

  /** The rank at some coordinates, which wrap round in periodic dimensions. */
  public int Rank(int[] coords) throws MPIException {
    return guard(() -> grid().rank(coords));
  }

  /** A rank's coordinates. */
  public int[] Coords(int rank) throws MPIException {
    return guard(() -> grid().coordinates(rank));
  }

  /** The ranks {@code disp} steps before and after this one, along a dimension. */
  public ShiftParms Shift(int direction, int disp) throws MPIException {
    return new ShiftParms(neighbour(direction, -(long) disp), neighbour(direction, disp));
  }

  /** Collective: cuts the grid into the slices that keep some of its dimensions. */
  public Cartcomm Sub(boolean[] remainDims) throws MPIException {
    for (boolean remains : remainDims) {
      if (remains) {
        return new Cartcomm(guard(() -> Topologies.slice(open(), remainDims)));
      }
    }
    // Where the standard has no dimension left, MPJ Express has one of length 1.
    return Objects.requireNonNull(
        ((Intracomm) MPI.COMM_SELF).Create_cart(new int[] {1}, new boolean[1], false));
  }

  /** This process's rank in such a grid, or {@link MPI#UNDEFINED} if it would be left over. */
  public int Map(int[] dims, boolean[] periods) throws MPIException {
    return Rank() < guard(() -> new Grid(dims, periods, Size())).size() ? Rank() : MPI.UNDEFINED;
  }

  /** The grid, and this rank's coordinates. */
  public CartParms Get() throws MPIException {
    return new CartParms(grid().dims(), grid().periods(), Coords(Rank()));
  }

  /** Replaces the zeros in {@code dims} with lengths as alike as can be, for so many nodes. */
  public static void Dims_create(int nnodes, int[] dims) throws MPIException {
    guardVoid(() -> Grid.balance(nnodes, dims));
  }

  @Override
  Comm like(OpenCommunicator duplicate) {
    return new Cartcomm(duplicate);
  }

  private int neighbour(int direction, long steps) {
    return Wildcards.shownRank(guard(() -> grid().shift(Rank(), direction, steps)));
  }

  private Grid grid() {
    return last().topology(Grid.class);
  }
}
