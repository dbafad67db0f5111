package org.jmca.itests.swap;

import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import mpi.Intracomm;
import mpi.MPI;

/** Rank 2 waits in Finalize, while the other two have checked traffic until the input ends. */
public final class Straggler {
  private Straggler() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    int self = MPI.COMM_WORLD.getRank();
    Intracomm part = MPI.COMM_WORLD.split(self / 2, self);
    System.out.println("ready");
    if (self < 2) {
      FutureTask<byte[]> input = new FutureTask<>(System.in::readAllBytes);
      if (self == 0) {
        Thread.ofPlatform().daemon().start(input);
      }
      new Traffic(part)
          .runUntil(
              () -> {
                LockSupport.parkNanos(2_000_000);
                return input.isDone();
              });
    }
    MPI.Finalize();
  }
}
