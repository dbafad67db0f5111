package mpi;

import org.jmca.runtime.comm.Grid;

/** The shape of a grid, and the calling rank's place in it. Dimensions count from 0. */
public final class CartParms {
  private final int[] dims;
  private final boolean[] periods;
  private final int[] coords;

  CartParms(Grid grid, int rank) {
    dims = grid.dims();
    periods = grid.periods();
    coords = grid.coordinates(rank);
  }

  /** The number of dimensions. */
  public int getDimCount() {
    return dims.length;
  }

  /** The number of ranks along a dimension. */
  public int getDim(int i) {
    return dims[i];
  }

  /** Whether a dimension wraps round. */
  public boolean getPeriod(int i) {
    return periods[i];
  }

  /** The calling rank's coordinate in a dimension. */
  public int getCoord(int i) {
    return coords[i];
  }
}
