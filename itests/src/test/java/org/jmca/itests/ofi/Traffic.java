package org.jmca.itests.ofi;

import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/**
 * Passes checked messages round a ring until the file of its argument exists. Once a file "window"
 * beside that does, it makes a window, and from then on also counts in it.
 */
public final class Traffic {
  static final String RUNNING = "running ";
  static final String WINDOW = "a window of ";

  private static final int LONGEST = 1 << 17;

  private Traffic() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int size = world.getSize();
    int next = (world.getRank() + 1) % size;
    Path stop = Path.of(args[0]);
    LongBuffer out = MPI.newLongBuffer(LONGEST);
    LongBuffer in = MPI.newLongBuffer(LONGEST);
    Win window = null;
    long additions = 0;
    for (int round = 0; world.allReduce(Files.exists(stop) ? 1 : 0, MPI.MAX) == 0; round++) {
      int count = round % 2 == 0 ? LONGEST : 1;
      out.put(count - 1, round);
      world.sendRecv(
          out,
          count,
          MPI.LONG,
          next,
          0,
          in,
          count,
          MPI.LONG,
          (world.getRank() + size - 1) % size,
          0);
      require(in.get(count - 1) == round);
      if (round == 0) {
        System.out.println(RUNNING + world.getRank() + " " + ProcessHandle.current().pid());
      }
      if (window != null) {
        long[] former = new long[1];
        window.lock(MPI.LOCK_EXCLUSIVE, next, 0);
        window.fetchAndOp(new long[] {1}, former, MPI.LONG, next, 0, MPI.SUM);
        window.unlock(next);
        require(former[0] == additions++);
      } else if (world.allReduce(Files.exists(stop.resolveSibling("window")) ? 1 : 0, MPI.MAX)
          == 1) {
        window = Win.create(MPI.newLongBuffer(1), 1, MPI.INFO_NULL, world);
        System.out.println(WINDOW + window.getInfo().get("osc"));
      }
    }
    if (window != null) {
      window.free();
    }
    MPI.Finalize();
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new AssertionError("wrong data");
    }
  }
}
