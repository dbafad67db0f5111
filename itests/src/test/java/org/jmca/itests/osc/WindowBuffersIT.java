package org.jmca.itests.osc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.osc.Exposed.fails;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import mpi.Datatype;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.jmca.junit.MpiTest;

/** Which buffers and calls a window takes, and that it loses no error. */
class WindowBuffersIT {
  private static final Datatype INT = MPI.INT;
  private static final Datatype LONG = MPI.LONG;

  @MpiTest
  void anyBufferServesWhereNoDataMoves(Intracomm world) throws Exception {
    Datatype empty = Datatype.createContiguous(0, MPI.DOUBLE);
    empty.commit();
    int[] part = {5};
    Win.create(null, 1, MPI.INFO_NULL, world).free();
    try (Win win = Win.create(part, 4, MPI.INFO_NULL, world)) {
      win.lockAll(0);
      for (Object any :
          Arrays.asList(null, new long[0], "text", IntBuffer.allocate(1).asReadOnlyBuffer())) {
        moveNothing(win, any, 3, INT, MPI.PROC_NULL);
        moveNothing(win, any, 0, INT, 0);
        moveNothing(win, any, 3, empty, 0);
        win.get(any, 3, INT, 0, 0L, 0, INT);
        win.put(any, 3, empty, 0, 0L, 1, INT);
        win.fetchAndOp(any, any, INT, MPI.PROC_NULL, 0L, MPI.SUM);
        win.compareAndSwap(any, any, any, INT, MPI.PROC_NULL, 0L);
        int[] first = {0};
        int[] second = {0};
        win.fetchAndOp(any, first, INT, 0, 0L, MPI.NO_OP);
        win.rGetAccumulate(any, 9, LONG, second, 1, INT, 0, 0L, 1, INT, MPI.NO_OP).waitFor();
        assertThat(first).isEqualTo(second).containsExactly(5);
      }
      win.setErrhandler(MPI.ERRORS_RETURN);
      fails(MPI.ERR_COUNT, () -> win.get(part, -1, INT, MPI.PROC_NULL, 0L, 0, INT));
      fails(MPI.ERR_BUFFER, () -> win.put(null, 1, INT, 0, 0L, 1, INT));
      win.unlockAll();
    }
  }

  @MpiTest(ranks = 1)
  void aTypeReachesBackFromASlice(Intracomm world) throws Exception {
    Datatype backwards = Datatype.createVector(3, 1, -1, INT);
    backwards.commit();
    IntBuffer own = MPI.newIntBuffer(3).put(new int[] {1, 2, 3});
    int[] part = new int[3];
    try (Win win = Win.create(part, 4, MPI.INFO_NULL, world)) {
      win.fence(0);
      win.accumulate(MPI.slice(own, 2), 1, backwards, 0, 0, 3, INT, MPI.SUM);
      win.fence(0);
      assertThat(part).containsExactly(3, 2, 1);
      Arrays.setAll(part, i -> 7 + i);
      win.get(MPI.slice(own, 2), 1, backwards, 0, 0, 3, INT);
      win.fence(0);
    }
    assertThat(own.clear()).isEqualTo(IntBuffer.wrap(new int[] {9, 8, 7}));
  }

  @MpiTest
  void aLockBreaksThePromiseOfNoLocks(Intracomm world) throws Exception {
    Info hints = new Info();
    hints.set("no_locks", "true");
    try (Win win = Win.allocate(8, 1, hints, world)) {
      win.setErrhandler(MPI.ERRORS_RETURN);
      fails(MPI.ERR_RMA_SYNC, () -> win.lock(MPI.LOCK_SHARED, 0, 0), "no_locks");
      fails(MPI.ERR_RMA_SYNC, () -> win.lockAll(MPI.MODE_NOCHECK), "no_locks");
      win.fence(0);
      hints.set("no_locks", "false");
      win.setInfo(hints);
      win.lockAll(0);
      win.unlockAll();
    }
  }

  @MpiTest
  void mistypedBuffersOfTheOriginAreRefused(Intracomm world) throws Exception {
    int[] ints = {1};
    long[] longs = {1};
    try (Win win = Win.allocate(8, 1, MPI.INFO_NULL, world)) {
      win.setErrhandler(MPI.ERRORS_RETURN);
      win.fence(0);
      fails(MPI.ERR_TYPE, () -> win.accumulate(longs, 1, INT, 0, 0L, 1, INT, MPI.SUM), "longs");
      fails(MPI.ERR_TYPE, () -> win.fetchAndOp(ints, longs, INT, 0, 0L, MPI.SUM), "longs");
      fails(MPI.ERR_TYPE, () -> win.fetchAndOp(null, longs, INT, 0, 0L, MPI.NO_OP), "longs");
      fails(
          MPI.ERR_TYPE,
          () -> win.getAccumulate(longs, 1, INT, ints, 1, INT, 0, 0L, 1, INT, MPI.MAX));
      fails(MPI.ERR_TYPE, () -> win.compareAndSwap(ints, longs, ints, INT, 0, 0L), "longs");
      fails(
          MPI.ERR_TYPE, () -> win.accumulate(swapped(1), 1, LONG, 0, 0, 1, LONG, MPI.SUM), "order");
      fails(MPI.ERR_TYPE, () -> win.compareAndSwap(swapped(1), longs, longs, LONG, 0, 0L), "order");
      win.accumulate(MemorySegment.ofArray(ints), 1, INT, 0, 0L, 1, INT, MPI.SUM);
      win.fence(0);
      assertThat(win.getBuffer().getLong(0)).isEqualTo(world.getRank() == 0 ? 2 : 0);
    }
  }

  @MpiTest
  void mistypedMemoryOfTheTargetIsRefused(Intracomm world) throws Exception {
    long[] longs = {-1};
    LongBuffer swapped = swapped(1);
    int[] ints = {1};
    try (Win win = Win.create(world.getRank() == 0 ? longs : swapped, 1, MPI.INFO_NULL, world)) {
      win.setErrhandler(MPI.ERRORS_RETURN);
      win.fence(0);
      fails(MPI.ERR_TYPE, () -> win.accumulate(ints, 1, INT, 0, 0L, 1, INT, MPI.SUM), "longs");
      fails(MPI.ERR_TYPE, () -> win.compareAndSwap(ints, ints, ints, INT, 0, 0L), "longs");
      fails(MPI.ERR_TYPE, () -> win.accumulate(longs, 1, LONG, 1, 0L, 1, LONG, MPI.SUM), "order");
      fails(MPI.ERR_TYPE, () -> win.accumulate(longs, 1, LONG, 1, 0L, 1, LONG, MPI.BOR), "order");
      fails(MPI.ERR_TYPE, () -> win.fetchAndOp(null, swapped(0), LONG, 0, 0L, MPI.NO_OP), "order");
      // This is true whatever the memory holds.
      win.accumulate(new long[] {6}, 8, MPI.BYTE, 0, 0L, 8, MPI.BYTE, MPI.BAND);

      win.fence(0);
    }
    assertThat(world.getRank() == 0 ? longs[0] : swapped.get(0) + 5).isEqualTo(6);
  }

  @MpiTest
  void mistypedAttachedMemoryFailsTheFlush(Intracomm world) throws Exception {
    int n = 1 << 20;
    long[] longs = new long[n];
    int[] ints = new int[n];
    Arrays.fill(ints, 1);
    int other = 1 - world.getRank();
    try (Win win = new Win(MPI.INFO_NULL, world)) {
      win.setErrhandler(MPI.ERRORS_RETURN);
      long at = win.attach(longs);
      long swapped = win.attach(swapped(1));
      world.barrier();
      win.lockAll(0);
      win.getAccumulate(ints, n, INT, new int[n], n, INT, other, at, n, INT, MPI.SUM);
      fails(MPI.ERR_TYPE, () -> win.flush(other), "longs");
      win.compareAndSwap(ints, new int[1], new int[1], INT, other, at);
      fails(MPI.ERR_TYPE, () -> win.flush(other), "longs");
      win.accumulate(new long[] {1}, 1, LONG, other, swapped, 1, LONG, MPI.REPLACE);
      fails(MPI.ERR_TYPE, () -> win.flush(other), "order");
      fails(MPI.ERR_TYPE, () -> win.accumulate(swapped(1), 1, LONG, other, at, 1, LONG, MPI.BOR));
      win.compareAndSwap(new long[] {3}, new long[1], new long[1], LONG, other, at);
      win.unlockAll();
    }
    assertThat(Arrays.stream(longs).sum()).isEqualTo(3);
  }

  @MpiTest
  void theErrorOfARequestThatNobodyWaitsForGoesElsewhere(Intracomm world) throws Exception {
    Win win = new Win(MPI.INFO_NULL, world);
    win.setErrhandler(MPI.ERRORS_RETURN);
    win.lockAll(0);
    win.rGet(new int[1], 1, INT, 0, 64L, 1, INT).free();
    fails(MPI.ERR_RMA_RANGE, () -> win.flush(0), "bytes 64 to 67");
    win.flush(0);
    win.rGet(new int[1], 1, INT, 0, 128L, 1, INT);
    win.unlockAll();
    fails(MPI.ERR_RMA_RANGE, win::free, "bytes 128 to 131");
  }

  @MpiTest
  void anInterruptHarmsNoWindow(Intracomm world) throws Exception {
    Thread.currentThread().interrupt();
    try (Win win = Win.allocateShared(8, 8, MPI.INFO_NULL, world)) {
      win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
      win.accumulate(new long[] {1}, 1, LONG, 0, 0L, 1, LONG, MPI.SUM);
      win.unlock(0);
      win.fence(0);
      assertThat(win.getBuffer().getLong(0)).isEqualTo(world.getRank() == 0 ? 2 : 0);
    }
    assertThat(Thread.interrupted()).isTrue();
  }

  private static void moveNothing(Win win, Object any, int n, Datatype type, int target)
      throws MPIException {
    win.put(any, n, type, target, 0L, n, type);
    win.get(any, n, type, target, 0L, n, type);
    win.accumulate(any, n, type, target, 0L, n, type, MPI.SUM);
    win.getAccumulate(any, n, type, any, n, type, target, 0L, n, type, MPI.SUM);
    win.rPut(any, n, type, target, 0L, n, type).waitFor();
    win.rGet(any, n, type, target, 0L, n, type).waitFor();
    win.rAccumulate(any, n, type, target, 0L, n, type, MPI.SUM).waitFor();
    win.rGetAccumulate(any, n, type, any, n, type, target, 0L, n, type, MPI.NO_OP).waitFor();
  }

  /** A number in the byte order that is not the machine's. */
  private static LongBuffer swapped(long value) {
    boolean big = ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN;
    ByteOrder order = big ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
    return ByteBuffer.allocateDirect(8).order(order).asLongBuffer().put(0, value);
  }
}
