package org.jmca.itests.osc;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** What each way to synchronise promises. */
final class EpochCases {
  private static final int ROUNDS = 20;

  private EpochCases() {}

  static void aWholePartGoesThereAndBack(Exposed w) throws MPIException {
    byte[] sent = bytesOf(w.rank);
    byte[] back = new byte[Exposed.BYTES];
    w.win.fence(MPI.MODE_NOPRECEDE);
    w.win.put(sent, sent.length, MPI.BYTE, w.next, w.at(w.next, 0), sent.length, MPI.BYTE);
    w.win.fence(0);
    assertThat(Arrays.mismatch(w.own.toArray(JAVA_BYTE), bytesOf(w.previous))).isEqualTo(-1);
    w.win.get(back, back.length, MPI.BYTE, w.next, w.at(w.next, 0), back.length, MPI.BYTE);
    w.win.fence(MPI.MODE_NOSUCCEED);
    assertThat(Arrays.mismatch(back, sent)).isEqualTo(-1);
  }

  static void anAccessWaitsForItsPostAndStartDoesNot(Exposed w) throws MPIException {
    for (int round = 1; round <= ROUNDS; round++) {
      w.win.start(w.group(w.next), 0);
      w.own.fill((byte) 0);
      w.win.post(w.group(w.previous), 0);
      w.putInt(w.next, 0, round);
      w.win.complete();
      if (round % 2 == 0) {
        w.win.waitFor();
      } else {
        while (!w.win.test()) {
          Thread.onSpinWait();
        }
      }
      assertThat(w.ownInt(0)).isEqualTo(round);
    }
  }

  static void anExposureLastsUntilItsOriginCompletes(Exposed w) throws MPIException {
    w.win.post(w.group(w.previous), 0);
    w.win.start(w.group(w.next), 0);
    assertThat(w.win.test()).isFalse();
    w.world.barrier();
    w.win.complete();
    w.win.waitFor();
    w.win.post(MPI.GROUP_EMPTY, 0);
    assertThat(w.win.test()).isTrue();
  }

  static void anExclusiveLockExcludesAllOthers(Exposed w) throws MPIException {
    for (int round = 0; round < ROUNDS; round++) {
      w.win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
      int count = w.readInt(0, 0) + 1;
      w.putInt(0, 0, count);
      w.win.flush(0);
      Thread.yield();
      w.putInt(0, 4, count);
      w.win.unlock(0);

      w.win.lock(MPI.LOCK_SHARED, 0, 0);
      assertThat(w.readInt(0, 0)).isEqualTo(w.readInt(0, 4));
      w.win.unlock(0);
      w.win.lockAll(0);
      assertThat(w.readInt(0, 0)).isEqualTo(w.readInt(0, 4));
      w.win.unlockAll();
    }
    w.settle();
    assertThat(w.ownInt(0)).isEqualTo(w.rank == 0 ? ROUNDS * w.size : 0);
  }

  static void aSharerIsNotStuckBehindAWriterThatWaits(Exposed w) throws MPIException {
    if (w.size < 3) {
      return;
    }
    if (w.rank == 0) {
      w.win.lock(MPI.LOCK_SHARED, 0, 0);
    }
    w.world.barrier();
    if (w.rank == 0) {
      w.world.recv(null, 0, INT, 2, 0);
      assertThat(w.ownInt(0)).isZero();
      w.win.unlock(0);
    } else if (w.rank == 1) {
      w.win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
      w.putInt(0, 0, 1);
      w.win.unlock(0);
    } else if (w.rank == 2) {
      // It passes in either order, but only the writer's coming first tests anything.
      LockSupport.parkNanos(20_000_000);
      w.win.lock(MPI.LOCK_SHARED, 0, 0);
      w.world.send(null, 0, INT, 0, 0);
      w.win.unlock(0);
    }
  }

  static void lockAllHoldsNoLockWhileItWaits(Exposed w) throws MPIException {
    int last = w.size - 1;
    if (w.rank == 0) {
      w.win.lock(MPI.LOCK_EXCLUSIVE, last, 0);
    }
    w.world.barrier();
    if (w.rank != 0) {
      w.win.lockAll(0);
      assertThat(w.readInt(0, 0)).isEqualTo(5);
      w.win.unlockAll();
      return;
    }
    if (last != 0) {
      LockSupport.parkNanos(20_000_000);
      w.win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
      w.putInt(0, 0, 5);
      w.win.unlock(0);
    }
    w.win.unlock(last);
  }

  static void aTargetThatCallsNoMpiIsServed(Exposed w) throws MPIException {
    if (w.rank == 0) {
      for (int target = 1; target < w.size; target++) {
        w.win.lock(MPI.LOCK_EXCLUSIVE, target, 0);
        assertThat(w.readInt(target, 0)).isZero();
        w.putInt(target, 0, 1);
        w.win.unlock(target);
      }
    } else {
      while (w.ownInt(0) == 0) {
        LockSupport.parkNanos(100_000);
      }
    }
  }

  static void requestsCompleteWithoutAFlush(Exposed w) throws MPIException {
    int n = 30_000;
    int[] values = new Random(w.rank).ints(n, 0, 1000).toArray();
    int[] reused = values.clone();
    int[] former = new int[n];
    int[] last = new int[n];
    long at = w.at(w.next, 0);
    w.win.lockAll(MPI.MODE_NOCHECK);
    w.win.rPut(reused, n, INT, w.next, at, n, INT).waitFor();
    Arrays.fill(reused, 1);
    w.win.flushAll();
    Request.waitAll(
        new Request[] {
          w.win.rAccumulate(reused, n, INT, w.next, at, n, INT, MPI.SUM),
          w.win.rGetAccumulate(values, n, INT, former, n, INT, w.next, at, n, INT, MPI.SUM)
        });
    assertThat(former).isEqualTo(Arrays.stream(values).map(v -> v + 1).toArray());
    w.win.flushLocalAll();
    w.win.flush(w.next);
    Request get = w.win.rGet(last, n, INT, w.next, at, n, INT);
    while (!get.test()) {
      Thread.onSpinWait();
    }
    assertThat(last).isEqualTo(Arrays.stream(values).map(v -> 2 * v + 1).toArray());
    w.win.unlockAll();
  }

  static void nobodyAndNothingAreAccepted(Exposed w) throws MPIException {
    int[] untouched = {7};
    w.win.lock(MPI.LOCK_SHARED, MPI.PROC_NULL, 0);
    w.win.get(untouched, 1, INT, MPI.PROC_NULL, 0, 1, INT);
    w.win.flush(MPI.PROC_NULL);
    w.win.unlock(MPI.PROC_NULL);
    w.win.lockAll(0);
    w.win.rGet(untouched, 1, INT, MPI.PROC_NULL, 0, 1, INT).waitFor();
    w.win.fetchAndOp(new int[1], untouched, INT, MPI.PROC_NULL, 0, MPI.SUM);
    w.win.get(untouched, 1, INT, w.next, w.at(w.next, Exposed.BYTES), 0, INT);
    w.win.put(null, 0, INT, w.next, w.at(w.next, Exposed.BYTES), 0, INT);
    w.win.unlockAll();
    assertThat(untouched).containsExactly(7);
  }

  private static byte[] bytesOf(int rank) {
    byte[] bytes = new byte[Exposed.BYTES];
    new Random(rank).nextBytes(bytes);
    return bytes;
  }
}
