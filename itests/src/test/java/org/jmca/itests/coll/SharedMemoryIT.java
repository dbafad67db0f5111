package org.jmca.itests.coll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Session;
import mpi.Tools;
import org.jmca.itests.harness.Cases;
import org.jmca.junit.MpiTest;

/** coll/sm, from the first barrier on unless a test says otherwise. */
class SharedMemoryIT {
  private static final String AT_ONCE = "coll_sm_calls_before_use=0";
  private static final String FEW_LANES = "coll_sm_segment_size=0";
  // Either side of a head's room, of the short allReduce, and of one and several pieces.
  private static final int[] COUNTS = {0, 1, 14, 15, 204, 205, 512, 513, 4095, 4096, 4097, 30_001};

  private final AtomicIntegerArray entered = new AtomicIntegerArray(300);

  @MpiTest(
      ranks = {2, 3, 4, 5, 17},
      mca = {AT_ONCE, FEW_LANES},
      timeoutSeconds = 300)
  void givesTheSequentialResults(Intracomm world) throws MPIException {
    world.barrier();
    int size = world.getSize();
    int rank = world.getRank();
    Random random = new Random(size);
    for (int count : COUNTS) {
      long[] sums = LongStream.range(0, count).map(i -> (i + 1) * ((1L << size) - 1)).toArray();
      for (boolean inPlace : new boolean[] {false, true}) {
        int root = random.nextInt(size);
        long[] all = inPlace ? values(rank, count) : new long[count];
        long[] atRoot = all.clone();
        if (inPlace) {
          world.allReduce(all, count, MPI.LONG, MPI.SUM);
          world.reduce(atRoot, count, MPI.LONG, MPI.SUM, root);
        } else {
          LongBuffer direct = MPI.newLongBuffer(count).put(values(rank, count));
          world.allReduce(direct, all, count, MPI.LONG, MPI.SUM);
          world.reduce(direct, atRoot, count, MPI.LONG, MPI.SUM, root);
        }
        long[] copy = values(rank, count);
        world.bcast(copy, count, MPI.LONG, root);
        assertThat(all).as("allReduce of %d", count).isEqualTo(sums);
        assertThat(copy).as("bcast of %d", count).isEqualTo(values(root, count));
        if (rank == root) {
          assertThat(atRoot).as("reduce of %d", count).isEqualTo(sums);
        }
      }
    }
  }

  @MpiTest(
      ranks = {2, 5},
      mca = {AT_ONCE, FEW_LANES})
  void exchangesBlocksOfEverySizeUpToItsLimit(Intracomm world, Session session)
      throws MPIException {
    world.barrier();
    int size = world.getSize();
    int rank = world.getRank();
    long before = Tools.of(session).read("coll_sm_calls");
    int[] counts = {0, 1, 7, 15, 1024 / size};
    for (int count : counts) {
      long[] gathered = new long[size * count];
      world.allGather(values(rank, count), count, MPI.LONG, gathered, count, MPI.LONG);
      long[] inPlace = new long[size * count];
      System.arraycopy(values(rank, count), 0, inPlace, rank * count, count);
      world.allGather(inPlace, count, MPI.LONG);
      long[] dealt = new long[size * count];
      world.allToAll(values(rank, size * count), count, MPI.LONG, dealt, count, MPI.LONG);
      for (int at = 0; at < size * count; at++) {
        assertThat(gathered[at]).isEqualTo((at % count + 1L) << (at / count));
        assertThat(dealt[at]).isEqualTo(((long) rank * count + at % count + 1) << (at / count));
      }
      assertThat(inPlace).isEqualTo(gathered);
    }
    assertThat(Tools.of(session).read("coll_sm_calls") - before).isEqualTo(3L * counts.length);
  }

  @MpiTest(
      ranks = {2, 6},
      mca = {AT_ONCE, FEW_LANES})
  void aBarrierHoldsAndARootRunsNoFurtherAheadThanItsLanes(Intracomm world) throws MPIException {
    for (int round = 0; round < entered.length(); round++) {
      entered.incrementAndGet(round);
      world.barrier();
      assertThat(entered.get(round)).isEqualTo(world.getSize());
      for (int burst = 0; burst < 9; burst++) {
        int[] value = {world.getRank() == 1 ? round + burst : -1};
        world.bcast(value, 1, MPI.INT, 1);
        assertThat(value).containsExactly(round + burst);
      }
    }
  }

  @MpiTest(
      ranks = {3, 4},
      mca = "coll_sm_calls_before_use=3")
  void aSumKeepsItsBitsWhenTheSharedMemoryComes(Intracomm world) throws MPIException {
    for (int count : new int[] {50, 9000}) {
      try (Intracomm fresh = world.dup()) {
        double[] own = new Random(fresh.getRank()).doubles(count).map(x -> 1 / x).toArray();
        double[] first = new double[count];
        fresh.allReduce(own, first, count, MPI.DOUBLE, MPI.SUM);
        for (int call = 0; call < 6; call++) {
          double[] again = own.clone();
          fresh.allReduce(again, count, MPI.DOUBLE, MPI.SUM);
          assertThat(again).isEqualTo(first);
        }
        double[] ofRoot = first.clone();
        fresh.bcast(ofRoot, count, MPI.DOUBLE, 0);
        assertThat(ofRoot).isEqualTo(first);
      }
    }
  }

  @MpiTest(ranks = 3, mca = AT_ONCE)
  void aBcastJoinsDifferentTypesAndMixesWithCallsInFlight(Intracomm world) throws MPIException {
    world.barrier();
    int count = 20_000;
    int[] early = {1};
    Request inFlight = world.iAllReduce(early, 1, MPI.INT, MPI.SUM);
    try (Datatype everyOther = Datatype.createVector(count, 1, 2, MPI.INT)) {
      everyOther.commit();
      if (world.getRank() == 0) {
        world.bcast(IntStream.range(0, 2 * count).toArray(), 1, everyOther, 0);
      } else {
        int[] dense = new int[count];
        world.bcast(dense, count, MPI.INT, 0);
        assertThat(dense).isEqualTo(IntStream.range(0, count).map(i -> 2 * i).toArray());
      }
    }
    inFlight.waitFor();
    assertThat(early).containsExactly(3);
  }

  @MpiTest(
      ranks = 3,
      mca = {AT_ONCE, FEW_LANES})
  void ranksThatDisagreeGetAnErrorAndStayInStep(Intracomm world) throws MPIException {
    world.barrier();
    int rank = world.getRank();
    int[] data = new int[100_000];
    for (int usual : new int[] {10, 50_000}) {
      for (int odd : new int[] {0, 9, 90_000}) {
        int count = rank == 1 ? odd : usual;
        Cases.fails(
            MPI.ERR_TRUNCATE, " bytes", () -> world.allReduce(data, count, MPI.INT, MPI.SUM));
        Throwable inBcast = catchThrowable(() -> world.bcast(data, count, MPI.INT, 0));
        Throwable inReduce = catchThrowable(() -> world.reduce(data, count, MPI.INT, MPI.SUM, 2));
        if (rank > 0) {
          assertThat(rank == 1 ? inBcast : inReduce).hasMessageContaining(4 * odd + " bytes");
        }
        checkCount(world);
      }
    }
    Cases.fails(
        MPI.ERR_OP,
        "has MAX",
        () -> world.allReduce(data, 1, MPI.INT, rank == 0 ? MPI.MAX : MPI.MIN));
    Cases.fails(
        MPI.ERR_TRUNCATE, "8 bytes", () -> world.allGather(data, rank == 0 ? 2 : 1, MPI.INT));
    Cases.fails(
        MPI.ERR_OTHER,
        "is in barrier",
        rank == 0 ? world::barrier : () -> world.allReduce(data, 1, MPI.INT, MPI.SUM));
    checkCount(world);
  }

  @MpiTest(
      ranks = 3,
      mca = {AT_ONCE, FEW_LANES})
  void aRankWhoseArenaClosesInMidCallFailsThoseWhoNeedIt(Intracomm world) throws Exception {
    world.barrier();
    int count = 100_000;
    if (world.getRank() == 0) {
      Arena arena = Arena.ofShared();
      MemorySegment memory = arena.allocate(4L * count);
      Thread caller = Thread.currentThread();
      // It waits in the call for the others, who come only once the arena has closed.
      Thread.ofPlatform()
          .start(
              () -> {
                while (Stream.of(caller.getStackTrace())
                    .noneMatch(at -> at.getMethodName().equals("await"))) {
                  Thread.yield();
                }
                arena.close();
                entered.set(0, 1);
              });
      Cases.fails(MPI.ERR_BUFFER, "closed", () -> world.bcast(memory, count, MPI.INT, 0));
    } else {
      while (entered.get(0) == 0) {
        Thread.sleep(1);
      }
      Cases.fails(
          MPI.ERR_BUFFER,
          "depends on rank 0",
          () -> world.bcast(new int[count], count, MPI.INT, 0));
    }
    checkCount(world);
  }

  @MpiTest(
      ranks = 3,
      mca = {AT_ONCE, "coll_sm_backing_directory=/nonexistent"})
  void goesByMessagesWithoutSharedMemory(Intracomm world) throws MPIException {
    checkCount(world);
    checkCount(world);
  }

  /**
   * The short block suits the lanes and the long ones do not: before, at and after their making.
   */
  @MpiTest(ranks = 3, mca = "coll_sm_calls_before_use=4")
  void aSizeThatOnlySomeWouldServeHereIsAnError(Intracomm world, Session session)
      throws MPIException {
    int count = world.getRank() == 0 ? 1 : 20_000;
    for (int round = 0; round < 6; round++) {
      Cases.fails(MPI.ERR_TRUNCATE, "", () -> world.allGather(new int[3 * count], count, MPI.INT));
      checkCount(world);
    }
    assertThat(Tools.of(session).read("coll_sm_calls")).isPositive();
  }

  @MpiTest(ranks = 2, mca = AT_ONCE)
  void communicatorsPastTheAllowanceGoByMessages(Intracomm world) throws MPIException {
    List<Intracomm> many = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      many.add(world.dup());
      checkCount(many.getLast());
    }
    for (Intracomm comm : many) {
      checkCount(comm);
      comm.free();
    }
  }

  private static void checkCount(Intracomm comm) throws MPIException {
    int[] count = {1};
    comm.allReduce(count, 1, MPI.INT, MPI.SUM);
    assertThat(count).containsExactly(comm.getSize());
  }

  private static long[] values(int rank, int count) {
    return LongStream.range(0, count).map(i -> (i + 1) << rank).toArray();
  }
}
