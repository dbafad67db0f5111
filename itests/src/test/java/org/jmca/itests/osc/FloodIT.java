package org.jmca.itests.osc;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.Arrays;
import mpi.Datatype;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.jmca.itests.harness.Cases;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two ranks flood each other within one epoch, in a heap that holds little more than the cap. */
class FloodIT {
  private static final String HEAP = "-J-Xmx24m";

  @Test
  void accessesDoNotPileUp() {
    Cases.job(2, Flood.class, 300_000).options(HEAP).run().assertClean();
  }

  @Tag("soak")
  @ParameterizedTest
  @CsvSource({"sm, 30000000", "tcp, 1000000"})
  void norDoMillions(String btl, int count) {
    Cases.job(2, Flood.class, count)
        .options(HEAP)
        .mca("btl", btl)
        .optimised()
        .limit(Duration.ofMinutes(40))
        .run()
        .assertClean();
  }

  public static final class Flood {
    private static final long[] ONE = {1};
    private static final long[] FETCHED = new long[1];

    @FunctionalInterface
    private interface Access {
      void make(long place) throws MPIException;
    }

    private final Intracomm world = MPI.COMM_WORLD;
    private final int other = 1 - world.getRank();
    private final long[] cells = new long[1024];
    private final Win win = Win.create(cells, Long.BYTES, MPI.INFO_NULL, world);
    private final int count;

    private Flood(int count) throws MPIException {
      this.count = count;
    }

    public static void main(String[] args) throws Exception {
      MPI.Init(args);
      Flood flood = new Flood(Integer.parseInt(args[0]));
      flood.betweenFences();
      flood.afterALatePost();
      flood.underLocks();
      flood.win.free();
      flood.longFetches();
      MPI.Finalize();
    }

    private void betweenFences() throws MPIException {
      win.fence(0);
      repeat(at -> win.accumulate(ONE, 1, MPI.LONG, other, at, 1, MPI.LONG, MPI.SUM));
      win.fence(0);
      assertThat(Arrays.stream(cells).sum()).isEqualTo(count);
      win.fence(0);
      repeat(at -> win.get(FETCHED, 1, MPI.LONG, other, at, 1, MPI.LONG));
      win.fence(MPI.MODE_NOSUCCEED);
    }

    /** Rank 1 posts only after rank 0 has begun, and then calls no MPI until it has all. */
    private void afterALatePost() throws Exception {
      Group peer = win.getGroup().incl(new int[] {other});
      Arrays.fill(cells, 0);
      if (other == 1) {
        win.start(peer, 0);
        world.barrier();
        repeat(at -> win.put(ONE, 1, MPI.LONG, other, at % 1023, 1, MPI.LONG));
        win.put(ONE, 1, MPI.LONG, other, 1023L, 1, MPI.LONG);
        win.complete();
      } else {
        world.barrier();
        win.post(peer, 0);
        while (cells[1023] == 0) {
          Thread.sleep(10);
        }
        win.waitFor();
        assertThat(cells).containsOnly(1);
      }
    }

    private void underLocks() throws MPIException {
      Arrays.fill(cells, 0);
      world.barrier();
      win.lock(MPI.LOCK_EXCLUSIVE, other, 0);
      repeat(at -> win.fetchAndOp(ONE, FETCHED, MPI.LONG, other, at, MPI.SUM));
      win.unlock(other);
      assertThat(FETCHED).containsExactly((count - 1) / cells.length);
      Datatype single = Datatype.createContiguous(1, MPI.LONG);
      single.commit();
      win.lockAll(0);
      repeat(
          at -> {
            Datatype type = at % 2 == 0 ? single : MPI.LONG;
            win.rAccumulate(ONE, 1, MPI.LONG, other, at, 1, type, MPI.SUM).free();
          });
      win.unlockAll();
      world.barrier();
      win.lockAll(0);
      repeat(
          at ->
              win.rGet(
                      FETCHED,
                      at % 2 == 0 ? 1 : 0,
                      MPI.LONG,
                      other,
                      at,
                      at % 2 == 0 ? 1 : 0,
                      MPI.LONG)
                  .free());
      win.unlockAll();
      assertThat(Arrays.stream(cells).sum()).isEqualTo(2L * count);
    }

    /** Each access fetches more than the heap holds, and the next changes what it fetches. */
    private void longFetches() throws MPIException {
      int n = 4 << 20;
      try (Arena arena = Arena.ofShared()) {
        MemorySegment ones = arena.allocate(ValueLayout.JAVA_LONG, n).fill((byte) 1);
        MemorySegment before = arena.allocate(ValueLayout.JAVA_LONG, n).fill((byte) 9);
        MemorySegment between = arena.allocate(ValueLayout.JAVA_LONG, n);
        MemorySegment part = arena.allocate(ValueLayout.JAVA_LONG, n);
        try (Win wide = Win.create(part, 1, MPI.INFO_NULL, world)) {
          Datatype type = MPI.LONG;
          wide.fence(0);
          wide.getAccumulate(ones, n, type, before, n, type, other, 0L, n, type, MPI.SUM);
          wide.getAccumulate(null, 0, type, between, n, type, other, 0L, n, type, MPI.NO_OP);
          wide.accumulate(ones, n, type, other, 0L, n, type, MPI.SUM);
          wide.fence(0);
        }
        assertThat(between.mismatch(ones)).isEqualTo(-1);
        assertThat(before.mismatch(ones.fill((byte) 0))).isEqualTo(-1);
        assertThat(part.mismatch(ones.fill((byte) 2))).isEqualTo(-1);
      }
    }

    private void repeat(Access access) throws MPIException {
      for (long i = 0; i < count; i++) {
        access.make(i % cells.length);
      }
    }
  }
}
