package org.jmca.itests.swap;

import static org.jmca.itests.swap.Traffic.check;
import static org.jmca.itests.swap.Traffic.pattern;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Session;
import org.jmca.runtime.Rank;
import org.jmca.runtime.RankOptions;

/**
 * Three ranks leave operations of every kind half done until a file appears. Rank 0 waits inside a
 * collective, rank 1 in a receive, and rank 2 makes no MPI call.
 */
public final class Staged {
  private static final int LONG = 1 << 20;

  private Staged() {}

  public static void main(String[] args) throws Exception {
    Rank rank = Rank.start(RankOptions.ofProcess());
    Session session = Session.over(rank, rank::close);
    Loaders loaders = new Loaders(rank);
    run(session.world(), Path.of(args[0]));
    new Traffic(session.world()).round();
    System.out.println("collected " + loaders.awaitCollection());
    session.close();
  }

  private static void run(Intracomm world, Path signal) throws MPIException {
    int self = world.getRank();
    int right = (self + 1) % 3;
    int left = (self + 2) % 3;
    Intracomm wild = world.dup();
    int[] count = {1};
    Prequest persistent = world.allReduceInit(count, 1, MPI.INT, MPI.SUM);
    for (int warm = 0; warm < 50; warm++) {
      world.barrier();
    }

    int[][] caught = new int[2][1];
    Request[] wildcards = new Request[2];
    for (int i = 0; i < 2; i++) {
      wildcards[i] = wild.iRecv(caught[i], 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
    }
    Request[] sends = new Request[4];
    for (int i = 0; i < sends.length; i++) {
      int[] data = pattern(i, i % 2 == 0 ? 10 : LONG);
      sends[i] = world.iSend(data, data.length, MPI.INT, right, i == 3 ? 8 : 7);
    }
    Message probed = new Message();
    probed.mProbe(left, 8, world);
    world.barrier();

    int[] sums = pattern(self, 50_000);
    int[] last = {self};
    if (self == 2) {
      System.out.println("ready");
      while (!Files.exists(signal)) {
        LockSupport.parkNanos(10_000_000);
      }
      world.send(last, 1, MPI.INT, 1, 9);
    }
    persistent.start();
    Request reduction = world.iAllReduce(sums, sums.length, MPI.INT, MPI.SUM);
    if (self != 2) {
      System.out.println("ready");
    }
    if (self == 1) {
      world.recv(new int[1], 1, MPI.INT, 2, 9);
    }
    world.allReduce(last, 1, MPI.INT, MPI.SUM);
    reduction.waitFor();
    persistent.waitFor();
    check(last[0] == 3 && count[0] == 3 && sums[49_999] == 3 + 3 * 49_999, "a collective");
    persistent.start();
    persistent.waitFor();
    check(count[0] == 9, "the second start");

    int[] data = new int[LONG];
    for (int i = 0; i < 3; i++) {
      int length = world.recv(data, LONG, MPI.INT, left, 7).getCount(MPI.INT);
      check(Arrays.equals(Arrays.copyOf(data, length), pattern(i, i == 1 ? LONG : 10)), "order");
    }
    probed.mRecv(data, LONG, MPI.INT);
    check(Arrays.equals(data, pattern(3, LONG)), "the probed message");
    Request.waitAll(sends);
    wild.send(new int[] {11}, 1, MPI.INT, right, 1);
    wild.send(new int[] {12}, 1, MPI.INT, right, 2);
    Request.waitAll(wildcards);
    check(caught[0][0] == 11 && caught[1][0] == 12, "a wildcard receive");
  }
}
