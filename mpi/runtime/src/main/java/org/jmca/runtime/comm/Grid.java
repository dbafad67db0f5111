package org.jmca.runtime.comm;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.stream.IntStream;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.Neighbours;

/** A Cartesian topology. Ranks count through it in row-major order. */
public final class Grid implements Topology {
  private final int[] dims;
  private final boolean[] periods;
  private final int size;

  /** A grid that must fit into a group of {@code groupSize}. */
  public Grid(int[] dims, boolean[] periods, int groupSize) {
    requireOnePerDimension("periods", periods.length, dims.length);
    this.dims = dims.clone();
    this.periods = Arrays.copyOf(periods, dims.length);
    long cells = 1;
    for (int length : this.dims) {
      if (length <= 0) {
        throw new MpiError(
            ErrorClass.DIMS, "the dimensions " + Arrays.toString(dims) + " must be positive");
      }
      cells = Math.min(cells * length, groupSize + 1L);
    }
    if (cells > groupSize) {
      throw new MpiError(
          ErrorClass.ARG,
          "a grid of " + Arrays.toString(dims) + " needs more than the group's " + groupSize);
    }
    this.size = (int) cells;
  }

  /**
   * Replaces the zeros in {@code dims}, in falling order, so that the product is {@code nodes}.
   * Each prime factor, from the largest down, goes to the dimension that is then shortest.
   */
  public static void balance(int nodes, int[] dims) {
    int rest = nodes;
    for (int length : dims) {
      if (length != 0) {
        rest = length > 0 && rest % length == 0 ? rest / length : 0;
      }
    }
    int[] free = Arrays.stream(dims).filter(length -> length == 0).map(_ -> 1).toArray();
    if (rest <= 0 || (free.length == 0 && rest != 1)) {
      throw new MpiError(
          ErrorClass.DIMS, "no grid of " + nodes + " has the dimensions " + Arrays.toString(dims));
    }
    for (int factor : primeFactorsDescending(rest)) {
      free[0] *= factor;
      Arrays.sort(free);
    }
    int next = free.length;
    for (int i = 0; i < dims.length; i++) {
      if (dims[i] == 0) {
        dims[i] = free[--next];
      }
    }
  }

  public int size() {
    return size;
  }

  public int[] dims() {
    return dims.clone();
  }

  public boolean[] periods() {
    return periods.clone();
  }

  public int[] coordinates(int rank) {
    int rest = Groups.checkRank(rank, size);
    int[] coordinates = new int[dims.length];
    for (int i = dims.length - 1; i >= 0; i--) {
      coordinates[i] = rest % dims[i];
      rest /= dims[i];
    }
    return coordinates;
  }

  /** The rank at some coordinates, which wrap round in periodic dimensions. */
  public int rank(int[] coordinates) {
    requireOnePerDimension("coordinates", coordinates.length, dims.length);
    int rank = 0;
    for (int i = 0; i < dims.length; i++) {
      if (isOutside(i, coordinates[i])) {
        throw new MpiError(
            ErrorClass.ARG,
            "coordinate %d is outside dimension %d, which has length %d and is not periodic"
                .formatted(coordinates[i], i, dims[i]));
      }
      rank = rank * dims[i] + Math.floorMod(coordinates[i], dims[i]);
    }
    return rank;
  }

  /** The rank so many steps from another along a dimension, or {@code PROC_NULL} past an edge. */
  public int shift(int rank, int dimension, long steps) {
    if (dimension < 0 || dimension >= dims.length) {
      throw new MpiError(
          ErrorClass.DIMS,
          "a grid of " + dims.length + " dimensions has no direction " + dimension);
    }
    int[] coordinates = coordinates(rank);
    long target = coordinates[dimension] + steps;
    if (isOutside(dimension, target)) {
      return Communicator.PROC_NULL;
    }
    coordinates[dimension] = Math.floorMod(target, dims[dimension]);
    return rank(coordinates);
  }

  /** The shape of the slices that keep some of the dimensions. */
  Grid slice(boolean[] keep) {
    requireOnePerDimension("flags", keep.length, dims.length);
    int[] kept = IntStream.range(0, dims.length).filter(i -> keep[i]).toArray();
    boolean[] keptPeriods = new boolean[kept.length];
    for (int i = 0; i < kept.length; i++) {
      keptPeriods[i] = periods[kept[i]];
    }
    return new Grid(Arrays.stream(kept).map(i -> dims[i]).toArray(), keptPeriods, size);
  }

  /** The lowest rank of the slice that holds a rank. */
  int sliceOrigin(int rank, boolean[] keep) {
    int[] coordinates = coordinates(rank);
    Arrays.setAll(coordinates, i -> keep[i] ? 0 : coordinates[i]);
    return rank(coordinates);
  }

  @Override
  public Neighbours neighbourhood(int ownRank) {
    int[] ranks = new int[2 * dims.length];
    Arrays.setAll(ranks, block -> shift(ownRank, block / 2, block % 2 == 0 ? -1 : 1));
    return new Neighbours(ranks, ranks, true);
  }

  private boolean isOutside(int dimension, long coordinate) {
    return !periods[dimension] && (coordinate < 0 || coordinate >= dims[dimension]);
  }

  private static void requireOnePerDimension(String what, int given, int dimensions) {
    if (given < dimensions) {
      throw new MpiError(
          ErrorClass.ARG, given + " " + what + " are too few for " + dimensions + " dimensions");
    }
  }

  private static Deque<Integer> primeFactorsDescending(int number) {
    Deque<Integer> factors = new ArrayDeque<>();
    int rest = number;
    for (int factor = 2; factor <= rest / factor; factor++) {
      for (; rest % factor == 0; rest /= factor) {
        factors.push(factor);
      }
    }
    if (rest > 1) {
      factors.push(rest);
    }
    return factors;
  }
}
