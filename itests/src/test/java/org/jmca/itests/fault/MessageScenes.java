package org.jmca.itests.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.jmca.itests.fault.Survival.awaitFailures;
import static org.jmca.itests.fault.Survival.dieIf;
import static org.jmca.itests.fault.Survival.failedRanks;
import static org.jmca.itests.fault.Survival.isRevoked;
import static org.jmca.itests.fault.Survival.needsDeadRank;
import static org.jmca.itests.harness.Cases.fails;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import mpi.Comm;
import mpi.Errhandler;
import mpi.File;
import mpi.Group;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.RankPool;
import mpi.Request;
import mpi.Status;
import mpi.Tools;
import mpi.Win;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Messages, collectives and revocation. Each scene that needs a death has one. */
public final class MessageScenes {
  private static final int LONG = 1 << 20;
  private static final int[] ONE = {1};

  private interface Scene {
    void play(Intracomm own) throws Exception;
  }

  private MessageScenes() {}

  public static void main(String[] args) throws Throwable {
    Survival.play(MessageScenes.class, args);
  }

  static void messages(Intracomm comm) throws Exception {
    int victim = comm.getSize() - 1;
    int rank = comm.getRank();
    if (rank == victim) {
      comm.send(new int[] {7}, 0, 1);
      var _ = comm.iSend(new int[LONG], 0, 1);
      comm.send(new int[] {8}, 0, 1);
      for (int other = 0; other < victim; other++) {
        comm.recv(new int[1], other, 9);
      }
      Survival.die();
    }
    Request receive = comm.iRecv(new int[1], victim, 2);
    Request send = comm.iSend(new int[LONG], victim, 2);
    CompletableFuture<String> future = comm.iRecvObject(victim, 3);
    comm.send(ONE, victim, 9);

    needsDeadRank(() -> comm.probe(victim, 4));
    needsDeadRank(receive::waitFor);
    needsDeadRank(send::waitFor);
    assertThatThrownBy(future::join).hasMessageContaining("MPI_ERR_PROC_FAILED");
    assertThat(failedRanks(comm)).containsExactly(victim);
    needsDeadRank(() -> comm.send(ONE, victim, 0));
    needsDeadRank(() -> comm.bSend(ONE, 1, MPI.INT, victim, 0));
    needsDeadRank(comm.ibSend(ONE, 1, MPI.INT, victim, 0)::waitFor);
    needsDeadRank(() -> comm.iProbe(victim, 0));
    shiftRoundRing(comm, victim);
    if (rank == 0) {
      // The message in the middle never left its sender, and none may take its place.
      int[] got = new int[LONG];
      comm.recv(got, victim, 1);
      assertThat(got[0]).isEqualTo(7);
      needsDeadRank(() -> comm.recv(got, victim, 1));
      comm.recv(got, victim, 1);
      assertThat(got[0]).isEqualTo(8);
    }
    needsDeadRank(() -> comm.recv(new int[1], victim, 1));
    ringAmong(comm, victim);
    anySource(comm, victim);
    agreement(comm, victim);
  }

  /** The neighbours of the dead rank fail, and still do their part for the living. */
  private static void shiftRoundRing(Intracomm comm, int victim) throws Exception {
    int rank = comm.getRank();
    int before = rank == 0 ? victim : rank - 1;
    int[] out = new int[LONG];
    int[] in = new int[LONG];
    Arrays.fill(out, 1);
    Thread.sleep(rank == 1 || rank == victim - 2 ? 100 : 0);
    if (before == victim || rank + 1 == victim) {
      needsDeadRank(
          () -> comm.sendRecv(out, LONG, MPI.INT, rank + 1, 8, in, LONG, MPI.INT, before, 8));
    } else {
      comm.sendRecv(out, LONG, MPI.INT, rank + 1, 8, in, LONG, MPI.INT, before, 8);
      assertThat(in[LONG - 1]).isOne();
    }
    // A living partner that never comes holds up neither half.
    int to = rank == 0 ? victim : rank;
    int from = rank == 0 ? rank : victim;
    if (rank < 2) {
      needsDeadRank(() -> comm.sendRecv(out, LONG, MPI.INT, to, 8, in, LONG, MPI.INT, from, 8));
    }
  }

  private static void ringAmong(Intracomm comm, int living) throws MPIException {
    int[] out = new int[LONG];
    int[] in = new int[LONG];
    int rank = comm.getRank();
    int before = (rank + living - 1) % living;
    Arrays.fill(out, rank);
    comm.sendRecv(out, LONG, MPI.INT, (rank + 1) % living, 5, in, LONG, MPI.INT, before, 5);
    assertThat(in[LONG - 1]).isEqualTo(before);
    try (Intracomm alive =
        comm.createGroup(Group.difference(comm.getGroup(), comm.getFailed()), 0)) {
      assertThat(alive.allReduce(1, MPI.SUM)).isEqualTo(living);
    }
  }

  private static void anySource(Intracomm comm, int victim) throws MPIException {
    int[] got = {0};
    needsDeadRank(() -> comm.recv(got, MPI.ANY_SOURCE, 6));
    needsDeadRank(() -> comm.probe(MPI.ANY_SOURCE, 6));
    assertThatThrownBy(comm.iRecv(got, MPI.ANY_SOURCE, 6).toFuture()::join)
        .hasMessageContaining("needs ackFailed");
    Request any = comm.iRecv(got, MPI.ANY_SOURCE, 6);
    Request own = comm.iRecv(new int[1], comm.getRank(), 7);
    Request dead = comm.iRecv(new int[1], victim, 7);
    fails(MPI.ERR_PROC_FAILED_PENDING, "ackFailed", any::waitFor);
    fails(MPI.ERR_PROC_FAILED_PENDING, "ackFailed", any::test);
    fails(
        MPI.ERR_PROC_FAILED_PENDING, "ackFailed", () -> Request.waitAny(new Request[] {own, any}));
    assertThat(errorsOf(() -> Request.waitSome(new Request[] {own, any})))
        .containsExactly(MPI.ERR_PROC_FAILED_PENDING);
    assertThat(errorsOf(() -> Request.waitAll(new Request[] {own, dead, any})))
        .containsExactly(MPI.ERR_PENDING, MPI.ERR_PROC_FAILED, MPI.ERR_PROC_FAILED_PENDING);
    assertThat(List.of(own.isNull(), dead.isNull(), any.isNull()))
        .containsExactly(false, true, false);

    needsDeadRank(() -> comm.agree(1));
    assertThat(comm.ackFailed(0)).isZero();
    assertThat(comm.ackFailed(100)).isOne();
    assertThat(comm.ackFailed(0)).isOne();
    fails(MPI.ERR_ARG, "-1", () -> comm.ackFailed(-1));
    comm.send(ONE, comm.getRank(), 7);
    comm.send(new int[] {42}, (comm.getRank() + 1) % victim, 6);
    Request.waitAll(new Request[] {own, any});
    assertThat(got).containsExactly(42);
  }

  private static void agreement(Intracomm comm, int victim) throws MPIException {
    assertThat(comm.agree(~(1 << comm.getRank()))).isEqualTo(-1 << victim);
    int[] first = {comm.getRank() == 1 ? 3 : 7};
    int[] second = {Integer.MIN_VALUE | comm.getRank()};
    Request.waitAll(new Request[] {comm.iAgree(first), comm.iAgree(second)});
    assertThat(new int[] {first[0], second[0]}).containsExactly(3, Integer.MIN_VALUE);

    Errhandler own = Comm.createErrhandler((_, _) -> {});
    comm.setErrhandler(own);
    try (Intracomm shrunk = comm.shrink()) {
      assertThat(shrunk.getErrhandler()).isSameAs(own);
      assertThat(new int[] {shrunk.getRank(), shrunk.getSize()})
          .containsExactly(comm.getRank(), victim);
      assertThat(shrunk.getFailed().getSize()).isZero();
    }
  }

  /** Rank 0 dies, once calls go through shared memory where they can. */
  static void collectives(Intracomm comm) throws Exception {
    for (int call = 0; call < 50; call++) {
      assertThat(comm.allReduce(1, MPI.SUM)).isEqualTo(comm.getSize());
    }
    try (Intracomm other = comm.dup();
        Intracomm objects = comm.dup();
        Prequest persistent = other.barrierInit()) {
      int _ = comm.agree(0);
      dieIf(comm.getRank() == 0);
      Request barrier = other.iBarrier();
      CompletableFuture<List<String>> gathered = objects.iAllGatherObject("x");

      needsDeadRank(() -> comm.allReduce(1, MPI.SUM));
      assertThat(failedRanks(comm)).containsExactly(0);
      needsDeadRank(barrier::waitFor);
      assertThatThrownBy(gathered::join).hasMessageContaining("MPI_ERR_PROC_FAILED");
      persistent.start();
      needsDeadRank(persistent::waitFor);
      for (int call = 0; call < 300; call++) {
        needsDeadRank(() -> comm.allReduce(1, MPI.SUM));
      }
      needsDeadRank(() -> comm.split(0, 0));
      needsDeadRank(comm::dup);
    }
  }

  /** A living rank that has gone to recover holds up nobody. */
  static void absentees(Intracomm comm) throws Exception {
    int _ = comm.agree(0);
    dieIf(comm.getRank() == comm.getSize() - 1);
    if (comm.getRank() > 0) {
      needsDeadRank(() -> comm.bcast(new int[1], 0));
      needsDeadRank(() -> comm.bcastObject("x", 0));
    }
    awaitFailures(comm, 1);
    if (comm.getRank() > 0) {
      int _ = comm.ackFailed(1);
    }
    fails(MPI.ERR_PROC_FAILED, "not every member", () -> comm.agree(1));
  }

  /** Nobody dies, so this runs without the flag too. */
  static void revocation(Intracomm comm) throws Exception {
    for (int call = 0; call < 50; call++) {
      comm.barrier();
    }
    int rank = comm.getRank();
    int next = (rank + 1) % comm.getSize();
    try (Intracomm untouched = comm.dup()) {
      comm.send(ONE, next, 1);
      Request[] pending = {
        comm.iRecv(new int[1], MPI.ANY_SOURCE, 2),
        comm.isSend(ONE, 1, MPI.INT, next, 3),
        comm.iSend(new int[LONG], next, 4)
      };
      assertThat(comm.isRevoked()).isFalse();
      untouched.barrier();
      switch (rank) {
        case 0 -> isRevoked(comm::barrier);
        case 1 -> comm.revoke();
        default -> isRevoked(() -> comm.probe(0, 5));
      }

      for (Request request : pending) {
        isRevoked(request::waitFor);
      }
      assertThat(comm.isRevoked()).isTrue();
      isRevoked(() -> comm.recv(new int[1], MPI.ANY_SOURCE, 1));
      isRevoked(() -> comm.send(ONE, next, 0));
      isRevoked(comm::barrier);
      isRevoked(() -> comm.allGatherObject("x"));
      isRevoked(() -> comm.createGroup(comm.getGroup(), 0));
      isRevoked(() -> RankPool.run(comm, _ -> {}));
      comm.revoke();
      assertThat(comm.agree(rank == 0 ? 6 : 3)).isEqualTo(2);
      try (Intracomm shrunk = comm.shrink()) {
        assertThat(shrunk.allReduce(1, MPI.SUM) + untouched.allReduce(1, MPI.SUM))
            .isEqualTo(2 * comm.getSize());
      }
      // The members have yet to make this one when they hear of it.
      try (Intracomm late = untouched.iDup()) {
        if (rank == 0) {
          late.getRequest().waitFor();
          late.revoke();
        }
        untouched.barrier();
        late.getRequest().waitFor();
        isRevoked(() -> late.recv(new int[1], 0, 0));
      }
    }
  }

  /** Rank 1 revokes, while the others are in calls that wait for more than its messages. */
  static void revokedMidway(Intracomm comm) throws Exception {
    int rank = comm.getRank();
    String port = rank == 0 ? Intracomm.openPort() : "";
    Path path = Path.of(System.getProperty("java.io.tmpdir"), "jmca-" + UUID.randomUUID());
    Message probed = new Message();
    Map<String, Scene> scenes = new LinkedHashMap<>();
    scenes.put("accept", own -> own.accept(port, 0));
    scenes.put("open", own -> new File(own, path.toString(), MPI.MODE_RDONLY));
    scenes.put(
        "probed",
        own -> {
          own.send(new int[LONG], 1, 0);
          own.barrier();
        });
    scenes.put(
        "two",
        own -> {
          Request other = comm.iRecv(new int[1], 1, 0);
          assertThat(
                  errorsOf(
                      () -> Request.waitAll(new Request[] {own.iSend(new int[LONG], 1, 0), other})))
              .containsExactly(MPI.ERR_REVOKED, MPI.ERR_PENDING);
          other.cancel();
          other.waitFor();
          own.disconnect();
        });
    for (Map.Entry<String, Scene> scene : scenes.entrySet()) {
      try (Intracomm own = comm.dup()) {
        comm.barrier();
        if (rank != 1) {
          isRevoked(() -> scene.getValue().play(own));
        } else if (scene.getKey().equals("probed")) {
          probed.mProbe(0, 0, own);
          own.revoke();
        } else {
          Thread.sleep(50);
          own.revoke();
        }
        int _ = comm.agree(0);
        if (rank == 1 && scene.getKey().equals("probed")) {
          isRevoked(() -> probed.mRecv(new int[LONG], LONG, MPI.INT));
        }
      }
    }
    if (rank == 0) {
      Intracomm.closePort(port);
    }
  }

  /** A single message that stayed would keep every receive off the short path. */
  static void nothingIsLeftOver(Intracomm comm) throws Exception {
    try (Intracomm own = comm.dup()) {
      comm.barrier();
      try {
        while (comm.getRank() > 0) {
          own.send(ONE, 0, 0);
        }
        own.probe(1, 0);
        own.revoke();
      } catch (MPIException failure) {
        Survival.requireFault(failure);
      }
    }
    while (comm.getRank() == 0 && Tools.ofWorld().read("pml_ob1_unexpected_bytes") > 0) {
      Thread.sleep(10);
    }
    if (comm.getRank() == 0) {
      for (int rank = 1; rank < comm.getSize(); rank++) {
        comm.send(ONE, rank, 0);
      }
    } else {
      comm.recv(new int[1], 0, 0);
    }
  }

  static void revokerDies(Intracomm comm) throws Exception {
    int last = comm.getSize() - 1;
    if (comm.getRank() == last) {
      comm.revoke();
      Survival.die();
    }
    isRevoked(() -> comm.recv(new int[1], (comm.getRank() + 1) % last, 0));
    awaitFailures(comm, 1);
  }

  static void twoGroups(Intracomm comm) throws Exception {
    int side = comm.getRank() % 2;
    try (Intracomm half = comm.split(side, 0);
        Intercomm inter = comm.createIntercomm(half, 0, 1 - side, 0)) {
      assertThat(inter.agree(side == 0 ? -2 : 5)).isEqualTo(side == 0 ? 5 : -2);
      dieIf(comm.getRank() == 0);

      needsDeadRank(inter::barrier);
      try (Intercomm shrunk = inter.shrink();
          Intracomm merged = shrunk.merge(side == 1)) {
        assertThat(merged.allReduce(1, MPI.SUM)).isEqualTo(comm.getSize() - 1);
        int _ = shrunk.agree(0);
        if (merged.getRank() == 0) {
          shrunk.revoke();
        }
        isRevoked(shrunk::barrier);
      }
    }
  }

  /** The victim holds a lock of each window, and that of the file. */
  static void windowsAndFiles(Intracomm comm) throws Exception {
    Path path =
        Path.of(
            System.getProperty("java.io.tmpdir"), comm.bcastObject("jmca-" + UUID.randomUUID(), 0));
    int mode = MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;
    File file = new File(comm, path.toString(), mode);
    List<Win> windows =
        List.of(
            Win.allocate(64, 1, MPI.INFO_NULL, comm),
            new Win(MPI.newByteBuffer(64), 64, 1, MPI.INFO_NULL, comm));
    for (Win window : windows) {
      window.setErrhandler(MPI.ERRORS_RETURN);
      if (comm.getRank() == 0) {
        window.lock(MPI.LOCK_EXCLUSIVE, 1, 0);
      }
    }
    int _ = comm.agree(0);
    dieIf(comm.getRank() == 0);

    for (Win window : comm.getRank() % 2 == 0 ? windows : windows.reversed()) {
      needsDeadRank(() -> window.lock(MPI.LOCK_EXCLUSIVE, 1, 0));
      needsDeadRank(() -> window.fence(0));
      window.free();
    }
    needsDeadRank(() -> file.writeShared(ONE, 1, MPI.INT));
    needsDeadRank(() -> file.writeAtAll(0, ONE, 1, MPI.INT));
    needsDeadRank(() -> file.writeAt(0, ONE, 1, MPI.INT));
    file.close();
    comm.shrink().free();
    assertThat(path).doesNotExist();
  }

  private static int[] errorsOf(ThrowingCallable call) {
    MPIException failure = catchThrowableOfType(MPIException.class, call);
    assertThat(failure.getErrorClass()).isEqualTo(MPI.ERR_IN_STATUS);
    return Arrays.stream(failure.getStatuses()).mapToInt(Status::getError).toArray();
  }
}
