package org.jmca.itests.coll;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Repeats batches of blocking collectives until every rank has had one that allocated nothing. */
public final class Garbage {
  private static final int MOST_BATCHES = 400;
  private static final int LONGEST = 20_000;

  private Garbage() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    double[] in = new double[LONGEST * world.getSize()];
    double[] out = new double[in.length];
    long[] least = {Long.MAX_VALUE};
    long[] worst = {Long.MAX_VALUE};
    for (int batch = 0; batch < MOST_BATCHES && worst[0] > 0; batch++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < 10; i++) {
        callEach(world, in, out, i == 0 ? LONGEST : 1);
      }
      least[0] = Math.min(least[0], threads.getCurrentThreadAllocatedBytes() - before);
      world.allReduce(least, worst, 1, MPI.LONG, MPI.MAX);
    }
    System.out.println(least[0] == 0 ? "no garbage" : least[0] + " bytes in the best batch");
    MPI.Finalize();
  }

  private static void callEach(Intracomm world, double[] in, double[] out, int count)
      throws MPIException {
    world.barrier();
    world.bcast(out, count, MPI.DOUBLE, 0);
    world.reduce(in, out, count, MPI.DOUBLE, MPI.SUM, 1);
    world.allReduce(in, out, count, MPI.DOUBLE, MPI.SUM);
    world.allReduce(out, count, MPI.DOUBLE, MPI.MAX);
    world.gather(in, count, MPI.DOUBLE, out, count, MPI.DOUBLE, 0);
    world.scatter(in, count, MPI.DOUBLE, out, count, MPI.DOUBLE, 0);
    world.allGather(in, count, MPI.DOUBLE, out, count, MPI.DOUBLE);
    world.allToAll(in, count, MPI.DOUBLE, out, count, MPI.DOUBLE);
    world.reduceScatterBlock(in, out, count, MPI.DOUBLE, MPI.SUM);
    world.scan(in, out, count, MPI.DOUBLE, MPI.SUM);
  }
}
