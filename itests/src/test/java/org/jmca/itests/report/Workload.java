package org.jmca.itests.report;

import java.io.IOException;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/** Programs whose traffic and waits are known. The first argument names one. */
public final class Workload {
  static final String MARKUP =
      "</code></script><img src=x onerror=\"document.title='hit'\">&lt;é%s";

  private Workload() {}

  public static void main(String[] args) throws MPIException, IOException, InterruptedException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    switch (args[0]) {
      case "ring" -> ring(world);
      case "swapped" -> swapped(world);
      case "late" -> late(world);
      case "puts" -> puts(world);
      default -> failing(world);
    }
    MPI.Finalize();
  }

  /** Ten messages of 1 KiB to the next rank. */
  private static void ring(Intracomm world) throws MPIException {
    int next = (world.getRank() + 1) % world.getSize();
    int previous = (world.getRank() + world.getSize() - 1) % world.getSize();
    for (int i = 0; i < 10; i++) {
      world.sendRecv(
          new byte[1024], 1024, MPI.BYTE, next, 0, new byte[1024], 1024, MPI.BYTE, previous, 0);
    }
  }

  private static void swapped(Intracomm world) throws MPIException, IOException {
    world.setName(MARKUP);
    ring(world);
    world.barrier();
    if (world.getRank() == 0) {
      System.out.println("ready");
      System.in.readAllBytes();
    }
    for (int i = 0; i < 100; i++) {
      world.barrier();
    }
    ring(world);
  }

  /** Rank 1 waits while rank 0 is away. */
  private static void late(Intracomm world) throws MPIException, InterruptedException {
    if (world.getRank() == 0) {
      world.recv(new int[1], 1, MPI.INT, 1, 0);
      Thread.sleep(1500);
      world.send(new int[1], 1, MPI.INT, 1, 0);
    } else {
      world.sendRecv(new int[1], 1, MPI.INT, 0, 0, new int[1], 1, MPI.INT, 0, 0);
    }
  }

  private static void puts(Intracomm world) throws MPIException {
    int bytes = 8 << 20;
    Win window = Win.allocate(bytes, 1, MPI.INFO_NULL, world);
    var data = MPI.newByteBuffer(bytes);
    window.fence(0);
    for (int i = 0; i < 50; i++) {
      window.put(data, bytes, MPI.BYTE, 1 - world.getRank(), 0, bytes, MPI.BYTE);
    }
    window.fence(0);
    window.free();
  }

  private static void failing(Intracomm world) throws MPIException, InterruptedException {
    ring(world);
    world.barrier();
    if (world.getRank() == 1) {
      Thread.sleep(500);
      throw new IllegalStateException(MARKUP);
    }
    world.recv(new int[1], 1, MPI.INT, 1, 7);
  }
}
