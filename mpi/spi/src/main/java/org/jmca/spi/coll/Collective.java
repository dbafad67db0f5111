package org.jmca.spi.coll;

import org.jmca.spi.Communicator;

/** The collective functions. */
public enum Collective {
  BARRIER("barrier"),
  BCAST("bcast"),
  GATHER("gather"),
  GATHERV("gatherv"),
  SCATTER("scatter"),
  SCATTERV("scatterv"),
  ALLGATHER("allGather"),
  ALLGATHERV("allGatherv"),
  ALLTOALL("allToAll"),
  ALLTOALLV("allToAllv"),
  ALLTOALLW("allToAllw"),
  REDUCE("reduce"),
  ALLREDUCE("allReduce"),
  REDUCE_SCATTER("reduceScatter"),
  REDUCE_SCATTER_BLOCK("reduceScatterBlock"),
  SCAN("scan"),
  EXSCAN("exScan"),
  NEIGHBOR_ALLGATHER("neighborAllGather"),
  NEIGHBOR_ALLGATHERV("neighborAllGatherv"),
  NEIGHBOR_ALLTOALL("neighborAllToAll"),
  NEIGHBOR_ALLTOALLV("neighborAllToAllv"),
  NEIGHBOR_ALLTOALLW("neighborAllToAllw");

  private final String method;

  Collective(String method) {
    this.method = method;
  }

  public boolean hasRoot() {
    return this == REDUCE || within(BCAST, SCATTERV);
  }

  public boolean reduces() {
    return within(REDUCE, EXSCAN);
  }

  /** Whether it runs among the neighbours of a topology. */
  public boolean isNeighbourly() {
    return within(NEIGHBOR_ALLGATHER, NEIGHBOR_ALLTOALLW);
  }

  /** Whether the standard defines it on that communicator. */
  public boolean isDefinedOn(Communicator comm) {
    return isNeighbourly() ? comm.neighbours() != null : !(comm.isInter() && within(SCAN, EXSCAN));
  }

  private boolean within(Collective first, Collective last) {
    return ordinal() >= first.ordinal() && ordinal() <= last.ordinal();
  }

  /** The name of its method, such as {@code allReduce}. */
  @Override
  public String toString() {
    return method;
  }
}
