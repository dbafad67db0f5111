package org.jmca.itests.osc;

import static mpi.MPI.ERR_RMA_RANGE;
import static mpi.MPI.ERR_RMA_SYNC;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.osc.Exposed.BYTES;
import static org.jmca.itests.osc.Exposed.fails;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import java.util.List;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.UserFunction;
import mpi.Win;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Each mistake is named, touches nothing, and leaves the window usable. */
final class MistakeCases {
  private MistakeCases() {}

  static void anAccessOutOfRange(Exposed w) throws MPIException {
    int n = 50_000;
    int[] ones = new int[n];
    Arrays.fill(ones, 1);
    int[] result = ones.clone();
    long at = w.at(w.next, BYTES - 4L * n + 4);
    long end = w.at(w.next, BYTES);
    String range = "bytes %d to %d of rank %d".formatted(at, end + 3, w.next);
    Datatype sparse = Datatype.createVector(2, 1, n - 1, INT);
    sparse.commit();
    Win win = w.win;
    win.lockAll(0);
    List<ThrowingCallable> accesses =
        List.of(
            () -> win.put(ones, n, INT, w.next, at, n, INT),
            () -> win.put(ones, 2, INT, w.next, at, 1, sparse),
            () -> win.get(result, n, INT, w.next, at, n, INT),
            () -> win.accumulate(ones, n, INT, w.next, at, n, INT, MPI.SUM),
            () -> win.getAccumulate(ones, n, INT, result, n, INT, w.next, at, n, INT, MPI.SUM));
    for (ThrowingCallable access : accesses) {
      fails(ERR_RMA_RANGE, flushed(w, access), range);
    }
    fails(ERR_RMA_RANGE, () -> win.rGet(result, n, INT, w.next, at, n, INT).waitFor(), range);
    fails(ERR_RMA_RANGE, flushed(w, () -> win.fetchAndOp(ones, result, INT, w.next, end, MPI.SUM)));
    fails(
        ERR_RMA_RANGE, flushed(w, () -> win.compareAndSwap(ones, ones, result, INT, w.next, end)));
    fails(ERR_RMA_RANGE, () -> win.put(ones, 1, INT, w.next, Long.MAX_VALUE, 1, INT));
    fails(MPI.ERR_DISP, () -> win.put(ones, 1, INT, w.next, -4, 1, INT), "-4", "rank " + w.next);
    assertThat(result).isEqualTo(ones);
    assertThat(w.readInt(w.next, BYTES - 4)).isZero();
    win.unlockAll();
    requireUntouched(w);
  }

  static void anAccessOutsideAnEpoch(Exposed w) throws MPIException {
    ThrowingCallable put = () -> w.putInt(w.next, 8, 1);
    String range = "bytes %d to %d of rank %d".formatted(w.at(w.next, 8), w.at(w.next, 11), w.next);
    fails(ERR_RMA_SYNC, put, range);
    w.win.fence(MPI.MODE_NOSUCCEED);
    fails(ERR_RMA_SYNC, put, range);
    w.win.fence(0);
    w.win.lock(MPI.LOCK_SHARED, w.next, 0);
    w.win.unlock(w.next);
    fails(ERR_RMA_SYNC, put, range);
    w.win.start(MPI.GROUP_EMPTY, 0);
    fails(ERR_RMA_SYNC, put, range);
    w.win.complete();
    if (w.size > 1) {
      w.win.lock(MPI.LOCK_SHARED, w.rank, 0);
      fails(ERR_RMA_SYNC, put, range);
      fails(ERR_RMA_SYNC, () -> w.win.flush(w.next), "rank " + w.next);
      w.win.unlock(w.rank);
    }
    requireUntouched(w);
  }

  static void synchronisationOutOfOrder(Exposed w) throws MPIException {
    Win win = w.win;
    List<ThrowingCallable> unopened =
        List.of(
            () -> win.unlock(0),
            win::unlockAll,
            win::complete,
            win::waitFor,
            win::test,
            () -> win.flush(0),
            () -> win.flushLocal(0),
            win::flushAll,
            win::flushLocalAll);
    unopened.forEach(call -> fails(ERR_RMA_SYNC, call));
    List<ThrowingCallable> overlapping =
        List.of(
            () -> win.lock(MPI.LOCK_SHARED, 0, 0),
            () -> win.lockAll(0),
            () -> win.start(MPI.GROUP_EMPTY, 0),
            () -> win.fence(0),
            win::free);
    win.lock(MPI.LOCK_SHARED, 0, 0);
    overlapping.forEach(call -> fails(ERR_RMA_SYNC, call, "lock"));
    win.unlock(0);
    win.lockAll(0);
    overlapping.forEach(call -> fails(ERR_RMA_SYNC, call, "lockAll"));
    fails(ERR_RMA_SYNC, () -> win.unlock(0));
    win.unlockAll();
    win.post(MPI.GROUP_EMPTY, 0);
    fails(ERR_RMA_SYNC, () -> win.post(MPI.GROUP_EMPTY, 0), "waitFor");
    fails(ERR_RMA_SYNC, win::free, "waitFor");
    win.waitFor();
    win.fence(0);
    w.putInt(w.next, 0, 1);
    fails(ERR_RMA_SYNC, () -> win.lockAll(0), "fence");
    win.fence(0);
    assertThat(w.ownInt(0)).isOne();
  }

  static void badArguments(Exposed w) throws MPIException {
    Win win = w.win;
    int[] two = {1, 1};
    long at = w.at(0, 0);
    Datatype mixed =
        Datatype.createStruct(new int[] {1, 1}, new int[] {0, 4}, new Datatype[] {INT, MPI.FLOAT});
    mixed.commit();
    Op user = new Op(new UserFunction() {}, true);
    fails(MPI.ERR_LOCKTYPE, () -> win.lock(0, 0, 0));
    fails(MPI.ERR_RANK, () -> win.lock(MPI.LOCK_SHARED, w.size, 0));
    fails(MPI.ERR_ASSERT, () -> win.fence(MPI.MODE_NOCHECK));
    fails(MPI.ERR_ASSERT, () -> win.lockAll(MPI.MODE_NOPUT));
    win.lockAll(0);
    fails(MPI.ERR_RANK, () -> win.put(two, 1, INT, -1, at, 1, INT));
    fails(MPI.ERR_COUNT, () -> win.put(two, 1, INT, 0, at, -1, INT));
    fails(MPI.ERR_TRUNCATE, () -> win.put(two, 2, INT, 0, at, 1, INT), "8", "4");
    fails(MPI.ERR_TRUNCATE, () -> win.get(two, 1, INT, 0, at, 2, INT));
    fails(MPI.ERR_OP, () -> win.accumulate(two, 1, INT, 0, at, 1, INT, user));
    fails(MPI.ERR_OP, () -> win.accumulate(two, 1, INT, 0, at, 1, INT, MPI.NO_OP));
    fails(MPI.ERR_OP, () -> win.accumulate(two, 1, MPI.FLOAT, 0, at, 1, MPI.FLOAT, MPI.BOR));
    fails(MPI.ERR_TYPE, () -> win.accumulate(two, 1, mixed, 0, at, 1, mixed, MPI.REPLACE));
    fails(MPI.ERR_TYPE, () -> win.fetchAndOp(two, two, mixed, 0, at, MPI.SUM));
    fails(MPI.ERR_TYPE, () -> win.compareAndSwap(two, two, two, mixed, 0, at));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> win.put(two, 1, INT, 0, at, 1, MPI.FLOAT));
    assertThatThrownBy(() -> win.put(MPI.newIntBuffer(2), 3, INT, 0, at, 3, INT))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class);
    assertThatThrownBy(() -> win.get(MPI.newIntBuffer(1).asReadOnlyBuffer(), 1, INT, 0, at, 1, INT))
        .isInstanceOf(ReadOnlyBufferException.class);
    try (Arena confined = Arena.ofConfined()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> win.put(confined.allocate(4), 1, INT, 0, at, 1, INT))
          .withMessageContaining("confined");
    }
    win.unlockAll();
    requireUntouched(w);
  }

  /** Only the target knows what is attached to a dynamic window, so there the flush fails. */
  private static ThrowingCallable flushed(Exposed w, ThrowingCallable access) {
    return () -> {
      access.call();
      assertThat(w.kind).isEqualTo(Exposed.Kind.DYNAMIC);
      w.win.flush(w.next);
    };
  }

  private static void requireUntouched(Exposed w) throws MPIException {
    w.win.fence(0);
    assertThat(w.own.mismatch(MemorySegment.ofArray(new byte[BYTES]))).isEqualTo(-1);
  }
}
