package org.jmca.itests.net;

import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Tools;

/** Prints each collective's name, and its messages between hosts with coll/han and without. */
public final class Crossings {
  private static final List<String> COLLECTIVES =
      List.of("barrier", "bcast", "reduce", "allReduce", "allGather");

  private Crossings() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    long[] twoLevel = count(world);
    if (world.getRank() == 0) {
      Tools.ofWorld().setEverywhere("coll_han_priority", "-1");
    }
    world.barrier();
    long[] flat = count(world);
    for (int i = 0; i < flat.length && world.getRank() == 0; i++) {
      System.out.println(COLLECTIVES.get(i) + " " + twoLevel[i] + " " + flat[i]);
    }
    MPI.Finalize();
  }

  private static long[] count(Intracomm world) throws MPIException {
    long[] counts = new long[COLLECTIVES.size()];
    int[] data = new int[world.getSize()];
    for (int i = 0; i < counts.length; i++) {
      long before = Tools.ofWorld().read("btl_tcp_fragments_sent");
      switch (COLLECTIVES.get(i)) {
        case "barrier" -> world.barrier();
        case "bcast" -> world.bcast(data, 1, MPI.INT, 0);
        case "reduce" -> world.reduce(new int[1], data, 1, MPI.INT, MPI.SUM, 0);
        case "allReduce" -> world.allReduce(data, 1, MPI.INT, MPI.SUM);
        default -> world.allGather(data, 1, MPI.INT);
      }
      counts[i] = Tools.ofWorld().read("btl_tcp_fragments_sent") - before;
    }
    world.allReduce(counts, counts.length, MPI.LONG, MPI.SUM);
    return counts;
  }
}
