package org.jmca.itests.fault;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;

/**
 * Rounds of checked traffic, each ended by an agreement, until a file appears. Each survivor then
 * prints a digest of all that was agreed. The arguments are the file and a seed.
 */
public final class Rounds {
  static final String STARTED = "started ";
  static final String SHRUNK = "shrunk to ";
  static final String DIGEST = "digest ";

  private static final int SUCCEEDED = 1;
  private static final int GOES_ON = 2;
  private static final int KINDS = 10;

  private Rounds() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm comm = MPI.COMM_WORLD;
    comm.setErrhandler(MPI.ERRORS_RETURN);
    System.out.println(STARTED + comm.getRank() + " " + ProcessHandle.current().pid());
    long digest = 0;
    try {
      for (int round = 0, flags = GOES_ON; (flags & GOES_ON) != 0; round++) {
        Random random = new Random(Long.parseLong(args[1]) * 1_000_003 + round);
        int own =
            (tryRound(comm, random) ? SUCCEEDED : 0)
                | (Files.exists(Path.of(args[0])) ? 0 : GOES_ON);
        flags = agree(comm, own);
        digest = 31 * digest + flags;
        if ((flags & SUCCEEDED) == 0) {
          comm = shrink(comm);
          digest = 31 * digest + Arrays.hashCode(worldRanks(comm));
          System.out.println(SHRUNK + comm.getSize());
        }
      }
    } catch (MPIException | RuntimeException | AssertionError wrong) {
      // An uncaught exception would only be one more death.
      wrong.printStackTrace();
      MPI.COMM_WORLD.abort(1);
    }
    MPI.Finalize();
    System.out.println(DIGEST + digest);
  }

  private static int agree(Intracomm comm, int own) throws MPIException {
    try {
      return comm.agree(own);
    } catch (MPIException failure) {
      if (failure.getErrorClass() != MPI.ERR_PROC_FAILED) {
        throw failure;
      }
      return GOES_ON;
    }
  }

  private static Intracomm shrink(Intracomm comm) throws MPIException {
    Intracomm shrunk = comm.shrink();
    if (shrunk.getSize() == comm.getSize()) {
      throw new AssertionError("a round has failed with no death");
    }
    if (comm != MPI.COMM_WORLD) {
      comm.free();
    }
    return shrunk;
  }

  private static boolean tryRound(Intracomm comm, Random random) throws MPIException {
    try {
      for (int calls = random.nextInt(6); calls > 0; calls--) {
        call(comm, random.nextInt(KINDS), 1 << random.nextInt(17), random.nextInt(1000));
      }
      return true;
    } catch (MPIException failure) {
      Survival.requireFault(failure);
      comm.revoke();
      return false;
    }
  }

  private static void call(Intracomm comm, int kind, int count, int salt) throws MPIException {
    int size = comm.getSize();
    int rank = comm.getRank();
    int next = (rank + 1) % size;
    int before = (rank + size - 1) % size;
    int sum = size * salt + size * (size - 1) / 2;
    int[] own = new int[count];
    int[] got = new int[count];
    Arrays.fill(own, salt + rank);
    switch (kind) {
      case 0, 1 -> comm.allReduce(own, got, count, MPI.INT, MPI.SUM);
      case 2 -> comm.iAllReduce(own, got, count, MPI.INT, MPI.SUM).waitFor();
      case 3 -> {
        comm.bcast(own, count, MPI.INT, salt % size);
        requireAll(own, salt + salt % size);
        return;
      }
      case 4 -> {
        comm.sendRecv(own, count, MPI.INT, next, 0, got, count, MPI.INT, before, 0);
        requireAll(got, salt + before);
        return;
      }
      case 5 -> {
        Request.waitAll(
            new Request[] {comm.iRecv(got, MPI.ANY_SOURCE, 1), comm.iSend(own, next, 1)});
        requireAll(got, salt + before);
        return;
      }
      case 6 -> Arrays.fill(got, comm.allReduceObject(salt + rank, Integer::sum));
      case 7 -> {
        try (Intracomm reversed = comm.split(0, -rank)) {
          reversed.allReduce(own, got, count, MPI.INT, MPI.SUM);
        }
      }
      case 8 -> Arrays.fill(got, sumInWindow(comm, salt + rank));
      default -> {
        int[] all = new int[size];
        comm.allGather(new int[] {salt + rank}, all);
        Arrays.fill(got, IntStream.of(all).sum());
      }
    }
    requireAll(got, sum);
  }

  /** Shorts are accumulated behind a gate in shared memory, where a rank may die. */
  private static int sumInWindow(Intracomm comm, int own) throws MPIException {
    try (Win window = Win.allocate(2, 2, MPI.INFO_NULL, comm)) {
      window.setErrhandler(MPI.ERRORS_RETURN);
      short[] value = {(short) own};
      window.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
      window.accumulate(value, 1, MPI.SHORT, 0, 0, 1, MPI.SHORT, MPI.SUM);
      window.unlock(0);
      window.fence(0);
      window.get(value, 1, MPI.SHORT, 0, 0, 1, MPI.SHORT);
      window.fence(MPI.MODE_NOSUCCEED);
      return value[0];
    }
  }

  private static void requireAll(int[] values, int expected) {
    for (int value : values) {
      if (value != expected) {
        throw new AssertionError("a call has succeeded with " + value + " for " + expected);
      }
    }
  }

  private static int[] worldRanks(Intracomm comm) throws MPIException {
    return Group.translateRanks(
        comm.getGroup(), IntStream.range(0, comm.getSize()).toArray(), MPI.COMM_WORLD.getGroup());
  }
}
