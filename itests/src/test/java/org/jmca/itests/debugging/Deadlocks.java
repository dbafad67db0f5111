package org.jmca.itests.debugging;

import java.nio.IntBuffer;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;

/** Programs that can never end. Its argument names one. */
public final class Deadlocks {
  private static final int LONG = 1 << 20;

  private Deadlocks() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    switch (args[0]) {
      case "ring" -> ring(world, rank);
      case "tag" -> wrongTag(world, rank);
      case "pairs" -> pairs(world, rank);
      case "barrier" -> missedBarrier(world, rank);
      case "subset" -> subset(world, rank);
      case "pool" -> {
        if (rank == 1) {
          Executors.newFixedThreadPool(1, task -> new Thread(task, "idler")).execute(() -> {});
          return;
        }
      }
      default -> throw new IllegalArgumentException(args[0]);
    }
    MPI.Finalize();
  }

  private static void ring(Intracomm world, int rank) throws MPIException {
    // The pool's idle workers cannot help, and must not hide the deadlock.
    int tag = IntStream.of(3, 4).parallel().sum();
    world.recv(new int[1], 1, MPI.INT, (rank + 1) % world.getSize(), tag); // ring
  }

  private static void wrongTag(Intracomm world, int rank) throws MPIException {
    if (rank == 0) {
      world.send(new int[1], 1, MPI.INT, 1, 41);
    } else {
      world.recv(new int[1], 1, MPI.INT, 0, 42); // tag
    }
  }

  /** The barriers before it let coll/sm take over. */
  private static void missedBarrier(Intracomm world, int rank) throws MPIException {
    for (int i = 0; i < 100; i++) {
      world.barrier();
    }
    if (rank == 2) {
      world.probe(MPI.ANY_SOURCE, MPI.ANY_TAG);
    }
    world.barrier(); // barrier
  }

  private static void subset(Intracomm world, int rank) throws MPIException, InterruptedException {
    if (rank == 0) {
      Thread.sleep(Long.MAX_VALUE);
    } else if (rank == 3) {
      world.recv(new int[1], 1, MPI.INT, MPI.ANY_SOURCE, 0);
    } else {
      world.recv(new int[1], 1, MPI.INT, 3 - rank, 0); // subset
    }
  }

  /** Each pair of ranks is stuck in its own way, and all at the same time. */
  private static void pairs(Intracomm world, int rank) throws MPIException {
    Intracomm pair = world.split(rank / 2, 0);
    pair.setName("pair " + rank / 2);
    int other = 1 - pair.getRank();
    IntBuffer data = MPI.newIntBuffer(LONG);
    Win win = new Win(data, 1, 1, MPI.INFO_NULL, pair);
    win.setName("w" + rank / 2);
    if (rank / 2 == 5) {
      win.lock(MPI.LOCK_EXCLUSIVE, pair.getRank(), 0);
    }
    world.barrier();
    switch (rank) {
      case 0, 1 -> pair.send(data, LONG, MPI.INT, other, 5);
      case 2 -> Request.waitAll(receives(pair, data, other));
      case 3 -> Request.waitAny(receives(pair, data, other));
      case 4, 5 -> pair.bcast(data, 1, MPI.INT, other);
      case 6 -> win.fence(0);
      case 7 -> pair.iBarrier().waitFor();
      case 8 -> {
        MPI.attachBuffer(new byte[8 * LONG]);
        pair.bSend(data, LONG, MPI.INT, other, 6);
        MPI.detachBuffer();
      }
      case 9 -> pair.sSend(data, 1, MPI.INT, other, 7);
      default -> win.lock(MPI.LOCK_SHARED, other, 0);
    }
  }

  private static Request[] receives(Intracomm pair, IntBuffer data, int other) throws MPIException {
    return new Request[] {
      pair.iRecv(data, 1, MPI.INT, other, 1), pair.iRecv(MPI.slice(data, 1), 1, MPI.INT, other, 2)
    };
  }
}
