package mpi;

import org.jmca.runtime.comm.Grid;
import org.jmca.runtime.comm.Topologies;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a grid, in row-major order. */
public final class CartComm extends Intracomm {
  CartComm(Session session) {
    super(session);
  }

  @Override
  public CartComm dup() throws MPIException {
    return duplicate(new CartComm(session), hints());
  }

  @Override
  public CartComm dupWithInfo(@Nullable Info info) throws MPIException {
    return duplicate(new CartComm(session), hintsOf(info));
  }

  @Override
  public CartComm iDup() throws MPIException {
    return startDuplicate(new CartComm(session));
  }

  @Override
  public CartComm clone() {
    return (CartComm) super.clone();
  }

  /**
   * Replaces the zeros in {@code dims} with lengths that are close to each other, in falling order,
   * so that the product is {@code nnodes}.
   *
   * @throws MPIException {@code ERR_DIMS} if the other lengths allow no such grid
   */
  public static void createDims(int nnodes, int[] dims) throws MPIException {
    Local.run(() -> Grid.balance(nnodes, dims));
  }

  /** The grid's shape and the caller's place in it. */
  public CartParms getTopo() throws MPIException {
    return call(comm -> new CartParms(comm.topology(Grid.class), comm.view().rank()));
  }

  /** The rank at some coordinates. They wrap round, or past an edge are {@code ERR_ARG}. */
  public int getRank(int[] coords) throws MPIException {
    return call(comm -> comm.topology(Grid.class).rank(coords));
  }

  /** A rank's coordinates. */
  public int[] getCoords(int rank) throws MPIException {
    return call(comm -> comm.topology(Grid.class).coordinates(rank));
  }

  /** The caller's partners when every rank sends {@code disp} steps along a dimension. */
  public ShiftParms shift(int direction, int disp) throws MPIException {
    return new ShiftParms(neighbour(direction, -(long) disp), neighbour(direction, disp));
  }

  /** Collective: cuts the grid into slices that keep some dimensions, and returns the caller's. */
  public CartComm sub(boolean[] remainDims) throws MPIException {
    return derive(new CartComm(session), comm -> Topologies.slice(comm, remainDims));
  }

  /** The rank that the caller would have in another grid, or {@code MPI.UNDEFINED}. */
  public int map(int[] dims, boolean[] periods) throws MPIException {
    return call(comm -> rankAmongFirst(new Grid(dims, periods, comm.view().size()).size()));
  }

  private int neighbour(int direction, long steps) throws MPIException {
    return call(comm -> comm.topology(Grid.class).shift(comm.view().rank(), direction, steps));
  }
}
