package org.jmca.spi;

/** This rank's neighbours in a topology, in the order of the neighbourhood collectives' blocks. */
public final class Neighbours {
  private final int[] sources;
  private final int[] destinations;
  private final boolean cartesian;

  /** A missing neighbour is {@link Communicator#PROC_NULL}. */
  public Neighbours(int[] sources, int[] destinations, boolean cartesian) {
    this.sources = sources.clone();
    this.destinations = destinations.clone();
    this.cartesian = cartesian;
  }

  public int inDegree() {
    return sources.length;
  }

  public int outDegree() {
    return destinations.length;
  }

  public int source(int block) {
    return sources[block];
  }

  public int destination(int block) {
    return destinations[block];
  }

  /**
   * In a grid, blocks come in pairs per dimension, and what is sent as block {@code i} arrives as
   * block {@code i ^ 1}, also when both neighbours are one rank.
   */
  public boolean isCartesian() {
    return cartesian;
  }
}
