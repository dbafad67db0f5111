package org.jmca.benchmarks.work;

import java.util.Arrays;

/**
 * Conjugate gradients for Poisson's equation on a square, of which each rank has some rows. It is
 * the same for both APIs, which supply its {@link Network}.
 */
public final class Poisson {
  /** What it needs of MPI. */
  public interface Network {
    /** Sends a row to one rank and receives one from another. Either may be out of range. */
    void shift(double[] out, int destination, double[] in, int source) throws Exception;

    double sum(double own) throws Exception;
  }

  private static final int SIDE = 128;
  private static final int SOLVES = 40;
  private static final double TOLERANCE = 1e-16;

  private final Network network;
  private final int rank;
  private final int rows;
  private final double[][] solution;
  private final double[][] residual;
  private final double[][] direction;
  private final double[][] product;

  public Poisson(Network network, int rank, int size) {
    this.network = network;
    this.rank = rank;
    this.rows = SIDE / size;
    solution = new double[rows + 2][SIDE + 2];
    residual = new double[rows + 2][SIDE + 2];
    direction = new double[rows + 2][SIDE + 2];
    product = new double[rows + 2][SIDE + 2];
  }

  /** Solves for a series of loads, and checks each answer. */
  public void run() throws Exception {
    for (int load = 1; load <= SOLVES; load++) {
      solve(load);
      apply(solution);
      if (Math.abs(product[rows][SIDE / 2] - load) > 1e-6) {
        throw new IllegalStateException("the solution for the load " + load + " is wrong");
      }
    }
  }

  private void solve(double load) throws Exception {
    for (int i = 1; i <= rows; i++) {
      Arrays.fill(solution[i], 0);
      Arrays.fill(residual[i], 1, SIDE + 1, load);
      Arrays.fill(direction[i], 1, SIDE + 1, load);
    }
    for (double error = dot(residual, residual); error > TOLERANCE; ) {
      apply(direction);
      double length = error / dot(direction, product);
      combine(solution, 1, direction, length);
      combine(residual, 1, product, -length);
      double next = dot(residual, residual);
      combine(direction, next / error, residual, 1);
      error = next;
    }
  }

  private void apply(double[][] field) throws Exception {
    network.shift(field[rows], rank + 1, field[0], rank - 1);
    network.shift(field[1], rank - 1, field[rows + 1], rank + 1);
    for (int i = 1; i <= rows; i++) {
      double[] row = field[i];
      for (int j = 1; j <= SIDE; j++) {
        product[i][j] = 4 * row[j] - row[j - 1] - row[j + 1] - field[i - 1][j] - field[i + 1][j];
      }
    }
  }

  private double dot(double[][] one, double[][] other) throws Exception {
    double sum = 0;
    for (int i = 1; i <= rows; i++) {
      for (int j = 1; j <= SIDE; j++) {
        sum += one[i][j] * other[i][j];
      }
    }
    return network.sum(sum);
  }

  private void combine(double[][] target, double kept, double[][] added, double weight) {
    for (int i = 1; i <= rows; i++) {
      for (int j = 1; j <= SIDE; j++) {
        target[i][j] = kept * target[i][j] + weight * added[i][j];
      }
    }
  }
}
