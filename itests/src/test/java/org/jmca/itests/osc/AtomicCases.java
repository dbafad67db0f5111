package org.jmca.itests.osc;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static mpi.MPI.LONG;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;

/** Every rank on the same values of rank 0, at once. */
final class AtomicCases {
  private AtomicCases() {}

  static void ticketsAreDrawnOnceEachByManyThreads(Exposed w) throws Exception {
    int each = 5000;
    // The second counter is not aligned.
    for (int offset : new int[] {0, 13}) {
      Callable<long[][]> draw =
          () -> {
            long[][] tickets = new long[each][1];
            long[] one = {1};
            for (long[] ticket : tickets) {
              w.win.fetchAndOp(one, ticket, LONG, 0, w.at(0, offset), SUM);
            }
            w.win.flush(0);
            return tickets;
          };
      long[] own = new long[2 * each];
      w.win.lockAll(0);
      try (ExecutorService threads = Executors.newFixedThreadPool(2)) {
        int drawn = 0;
        for (Future<long[][]> tickets : threads.invokeAll(List.of(draw, draw))) {
          for (long[] ticket : tickets.get()) {
            own[drawn++] = ticket[0];
          }
        }
      }
      w.win.unlockAll();
      long[] all = new long[own.length * w.size];
      w.world.allGather(own, own.length, LONG, all, own.length, LONG);
      Arrays.sort(all);
      assertThat(Arrays.mismatch(all, LongStream.range(0, all.length).toArray())).isEqualTo(-1);
    }
  }

  static void compareAndSwapMakesAMutex(Exposed w) throws MPIException {
    List<Datatype> types = List.of(MPI.BYTE, MPI.SHORT, MPI.INT, LONG);
    byte[] free = new byte[8];
    byte[] mine = new byte[8];
    byte[] found = new byte[8];
    Arrays.fill(mine, (byte) (w.rank + 1));
    w.win.lockAll(0);
    for (int kind = 0; kind < types.size(); kind++) {
      long mutex = w.at(0, 16 * kind);
      for (int round = 0; round < 5; round++) {
        Arrays.fill(found, (byte) 0);
        do {
          w.win.compareAndSwap(mine, free, found, types.get(kind), 0, mutex);
          w.win.flush(0);
        } while (found[0] != 0);
        w.putInt(0, 16 * kind + 8, w.readInt(0, 16 * kind + 8) + 1);
        w.win.flush(0);
        w.win.fetchAndOp(free, found, types.get(kind), 0, mutex, MPI.REPLACE);
        w.win.flush(0);
        assertThat(found[0]).isEqualTo(mine[0]);
      }
      w.settle();
      assertThat(w.readInt(0, 16 * kind + 8)).isEqualTo(5 * w.size);
    }
    w.win.unlockAll();
  }

  static void longAndShortAccumulatesLoseNothingToEachOther(Exposed w) throws MPIException {
    int n = 5000;
    int rounds = 30;
    double[] doubles = new double[n];
    short[] shorts = new short[n];
    float[] floats = new float[n];
    Arrays.fill(doubles, 1);
    Arrays.fill(shorts, (short) 1);
    Arrays.fill(floats, 1);
    w.win.fence(0);
    for (int round = 0; round < rounds; round++) {
      for (int count : new int[] {n, 1}) {
        w.win.accumulate(doubles, count, MPI.DOUBLE, 0, w.at(0, 0), count, MPI.DOUBLE, SUM);
        w.win.accumulate(shorts, count, MPI.SHORT, 0, w.at(0, 8 * n), count, MPI.SHORT, SUM);
        w.win.accumulate(floats, count, MPI.FLOAT, 0, w.at(0, 16 * n), count, MPI.FLOAT, SUM);
        Datatype complex = MPI.DOUBLE_COMPLEX;
        w.win.accumulate(doubles, n / 2, complex, 0, w.at(0, 24 * n), n / 2, complex, SUM);
      }
    }
    w.win.fence(0);
    for (int i = 0; w.rank == 0 && i < n; i++) {
      int wanted = (i == 0 ? 2 : 1) * rounds * w.size;
      double[] found = {
        w.own.get(JAVA_DOUBLE_UNALIGNED, 8 * i),
        w.own.get(JAVA_SHORT_UNALIGNED, 8 * n + 2 * i),
        w.own.get(JAVA_FLOAT_UNALIGNED, 16 * n + 4 * i),
        w.own.get(JAVA_DOUBLE_UNALIGNED, 24 * n + 8 * i)
      };
      assertThat(found).isEqualTo(new double[] {wanted, wanted, wanted, 2 * rounds * w.size});
    }
  }

  static void pairsKeepTheirPadding(Exposed w) throws MPIException {
    int n = 1500;
    ByteBuffer pairs = MPI.newByteBuffer(16 * n);
    for (int i = 0; i < n; i++) {
      pairs.putDouble(16 * i, i % w.size == w.rank ? 9 : 1).putInt(16 * i + 8, w.rank);
      pairs.putInt(16 * i + 12, -1);
    }
    w.win.fence(0);
    w.win.accumulate(pairs, n, MPI.DOUBLE_INT, 0, w.at(0, 0), n, MPI.DOUBLE_INT, MPI.MAXLOC);
    w.win.fence(0);
    for (int i = 0; w.rank == 0 && i < n; i++) {
      assertThat(w.own.get(JAVA_DOUBLE_UNALIGNED, 16 * i)).isEqualTo(9);
      assertThat(w.ownInt(16 * i + 8)).isEqualTo(i % w.size);
      assertThat(w.ownInt(16 * i + 12)).isZero();
    }
  }
}
