package org.jmca.itests.swap;

import java.util.Arrays;
import java.util.function.BooleanSupplier;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** Rounds of messages and collectives, in which every number that arrives is checked. */
final class Traffic {
  private static final int[] LENGTHS = {1, 3, 500, 5_000, 70_000};
  private static final int BURST = 6;

  private final Intracomm world;
  private final int rank;
  private final int size;
  private final int[][] incoming = new int[BURST][70_000];
  private final long[] total = new long[1];
  private final Prequest persistent;
  private int round;

  Traffic(Intracomm world) throws MPIException {
    this.world = world;
    this.rank = world.getRank();
    this.size = world.getSize();
    this.persistent = world.allReduceInit(total, 1, MPI.LONG, MPI.SUM);
  }

  /** Runs until some rank's condition holds. */
  void runUntil(BooleanSupplier done) throws MPIException {
    int[] stop = {0};
    while (stop[0] == 0) {
      round();
      stop[0] = done.getAsBoolean() ? 1 : 0;
      world.allReduce(stop, 1, MPI.INT, MPI.MAX);
    }
  }

  void round() throws MPIException {
    round++;
    total[0] = round;
    persistent.start();
    int[] wide = pattern(rank == round % size ? round : -1, 20_000);
    Request broadcast = world.iBcast(wide, wide.length, MPI.INT, round % size);
    burst(1 + round % size);
    if (round % 3 == 0) {
      shortLivedCommunicators();
    }
    int[] sums = pattern(rank, LENGTHS[round % 4]);
    world.allReduce(sums, sums.length, MPI.INT, MPI.SUM);
    for (int i = 0; i < sums.length; i++) {
      check(sums[i] == size * (size - 1) / 2 + size * i, "allReduce");
    }
    broadcast.waitFor();
    check(Arrays.equals(wide, pattern(round, wide.length)), "iBcast");
    persistent.waitFor();
    check(total[0] == (long) round * size, "the persistent allReduce");
  }

  /** Long and short messages must come once each and in order, half of them unexpected. */
  private void burst(int distance) throws MPIException {
    Request[] sends = new Request[BURST];
    Request[] receives = new Request[BURST];
    for (int i = 0; i < BURST / 2; i++) {
      receives[i] = receiveAny(i);
    }
    for (int i = 0; i < BURST; i++) {
      int[] data = pattern(round + i, lengthOf(i));
      sends[i] = world.iSend(data, data.length, MPI.INT, (rank + distance) % size, i);
    }
    for (int i = BURST / 2; i < BURST; i++) {
      receives[i] = receiveAny(i);
    }
    for (int i = 0; i < BURST; i++) {
      Status status = receives[i].waitStatus();
      int length = lengthOf(i);
      check(status.getSource() == (rank + size - distance) % size, "a source");
      check(status.getTag() == i && status.getCount(MPI.INT) == length, "the order");
      check(Arrays.equals(incoming[i], 0, length, pattern(round + i, length), 0, length), "data");
    }
    Request.waitAll(sends);
  }

  private Request receiveAny(int slot) throws MPIException {
    return world.iRecv(incoming[slot], incoming[slot].length, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG);
  }

  /** A root can make, use and free a communicator before the others have begun to make it. */
  private void shortLivedCommunicators() throws MPIException {
    Intracomm copy = world.dup();
    int[] data = {rank == 0 ? round : -1};
    copy.bcast(data, 1, MPI.INT, 0);
    check(data[0] == round, "bcast on a duplicate");
    copy.free();
    if (size > 1 && round % 2 == 0) {
      Intracomm half = world.split(rank % 2, rank);
      Intercomm across = world.createIntercomm(half, 0, 1 - rank % 2, 99);
      across.allReduce(new int[] {1}, data, 1, MPI.INT, MPI.SUM);
      check(data[0] == size - half.getSize(), "allReduce between halves");
      across.free();
      half.free();
    }
  }

  private int lengthOf(int message) {
    return LENGTHS[(round + message * message) % LENGTHS.length];
  }

  static int[] pattern(int first, int length) {
    int[] data = new int[length];
    Arrays.setAll(data, i -> first + i);
    return data;
  }

  static void check(boolean holds, String what) {
    if (!holds) {
      throw new AssertionError(what + " is wrong");
    }
  }
}
