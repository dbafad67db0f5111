package org.jmca.itests.net;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import mpi.Comm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/**
 * Uses every kind of shared memory: messages, collectives and a window. Each rank prints the size
 * of its group and how many shared files it has mapped. With an argument it then waits for ever.
 */
public final class Neighbours {
  static final String GROUP = "group of ";

  private Neighbours() {}

  public static void main(String[] args) throws MPIException, IOException {
    MPI.Init(args);
    Exchanges.round(MPI.COMM_WORLD, 0);
    Intracomm node = MPI.COMM_WORLD.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL);
    for (int call = 0; call < 100; call++) {
      int[] sum = {call};
      node.allReduce(sum, 1, MPI.INT, MPI.SUM);
      require(sum[0] == call * node.getSize());
    }
    Win window = Win.allocateShared(8, 8, MPI.INFO_NULL, node);
    window.fence(0);
    int next = (node.getRank() + 1) % node.getSize();
    window.sharedQuery(next).set(JAVA_LONG, 0, 100 + next);
    window.fence(0);
    require(window.sharedQuery(node.getRank()).get(JAVA_LONG, 0) == 100 + node.getRank());
    System.out.println(GROUP + node.getSize() + " maps " + mappedFiles());
    while (args.length > 0) {
      LockSupport.park();
    }
    window.free();
    MPI.Finalize();
  }

  private static long mappedFiles() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains("/jmca-") && line.endsWith("(deleted)"))
        .map(line -> line.substring(line.lastIndexOf("/jmca-")))
        .distinct()
        .count();
  }

  private static void require(boolean right) {
    if (!right) {
      throw new AssertionError("a wrong value");
    }
  }
}
