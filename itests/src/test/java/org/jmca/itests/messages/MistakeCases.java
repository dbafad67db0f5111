package org.jmca.itests.messages;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.harness.Cases.fails;
import static org.jmca.itests.harness.Ints.BLANK;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jmca.itests.harness.Ints;
import org.jmca.itests.harness.Ints.Kind;

/** Mistakes in a program, and where their errors go. */
final class MistakeCases {
  private static final int LONG = 100_000;

  private MistakeCases() {}

  static void aBadEnvelopeHasItsClassInEveryForm(Intracomm world) {
    int[] one = {0};
    fails(MPI.ERR_RANK, "MPI_ERR_RANK: invalid rank", () -> world.send(one, 1, INT, 2, 0));
    fails(MPI.ERR_RANK, "destination -1", () -> world.iSend(one, 1, INT, ANY_SOURCE, 0));
    fails(MPI.ERR_RANK, "2 ranks", () -> world.bSendInit(one, 1, INT, 2, 0));
    fails(MPI.ERR_RANK, "source -3", () -> world.recv(one, 1, INT, -3, 0));
    fails(MPI.ERR_RANK, "source 2", () -> world.iProbe(2, 0));
    fails(MPI.ERR_RANK, "source 2", () -> world.sendRecvReplace(one, 1, INT, 0, 0, 2, 0));
    fails(MPI.ERR_RANK, "source 2", () -> new Message().mProbe(2, 0, world));
    fails(MPI.ERR_TAG, "-1", () -> world.sSend(one, 1, INT, 0, ANY_TAG));
    fails(MPI.ERR_TAG, "-2", () -> world.recvInit(one, 1, INT, 0, -2));
    fails(MPI.ERR_TAG, "-2", () -> world.probe(0, -2));
    fails(MPI.ERR_COUNT, "-1", () -> world.bSend(one, -1, INT, 0, 0));
    fails(MPI.ERR_COUNT, "-1", () -> world.iRecv(one, -1, INT, 0, 0));
    fails(
        MPI.ERR_TYPE, "commit", () -> world.send(one, 1, Datatype.createContiguous(1, INT), 0, 0));
    fails(MPI.ERR_TYPE, "", () -> world.send(one, 1, MPI.DATATYPE_NULL, 0, 0));
    assertThatThrownBy(() -> world.send(one, 1, null, 0, 0))
        .isInstanceOf(NullPointerException.class);
  }

  static void aCountPastTheBufferThrowsBeforeAnyByteMoves(Intracomm world) {
    for (Kind kind : List.of(Kind.ARRAY, Kind.ARRAY_SLICE, Kind.DIRECT, Kind.DIRECT_SLICE)) {
      Object four = kind.blank(4).buffer();
      int[] five = new int[5];
      for (ThrowingCallable call :
          List.<ThrowingCallable>of(
              () -> world.send(four, 5, INT, 0, 0),
              () -> world.bSend(four, 5, INT, 0, 0),
              () -> world.iSend(four, 5, INT, 0, 0),
              () -> world.sendInit(four, 5, INT, 0, 0),
              () -> world.recv(four, 5, INT, 0, 0),
              () -> world.iRecv(four, 5, INT, 0, 0),
              () -> world.sendRecv(five, 5, INT, 0, 0, four, 5, INT, 0, 0),
              () -> world.sendRecvReplace(four, 5, INT, 0, 0, 0, 0))) {
        assertThatThrownBy(call)
            .isInstanceOf(ArrayIndexOutOfBoundsException.class)
            .hasMessageContainingAll("count 5", "has 4 elements");
      }
    }
  }

  static void truncationNamesBothSidesAndSparesTheNextMessage(Intracomm world) throws MPIException {
    for (int room : new int[] {0, 2, LONG - 1}) {
      for (int count : new int[] {room + 1, LONG}) {
        if (world.getRank() == 0) {
          world.send(Kind.ARRAY.of(count, i -> i).buffer(), count, INT, 1, 31);
          world.send(new int[] {8}, 1, INT, 1, 31);
        } else {
          Ints in = Kind.DIRECT.blank(LONG);
          fails(
              MPI.ERR_TRUNCATE,
              "rank 0 sent %d bytes with tag 31 on MPI_COMM_WORLD, but rank 1's receive has room for %d"
                  .formatted(4 * count, 4 * room),
              () -> world.recv(in.buffer(), room, INT, ANY_SOURCE, ANY_TAG));
          in.expect("truncated", i -> i < room ? i : BLANK);
          assertThat(world.recv(in.buffer(), 1, INT, 0, 31).getCount(INT)).isEqualTo(1);
        }
      }
    }
  }

  static void oneFailureAmongManyRequestsIsInItsStatus(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    Request[] requests = {
      world.iRecv(new int[2], 2, INT, other, 0), world.iRecv(new int[1], 1, INT, other, 0)
    };
    world.send(new int[2], 2, INT, other, 0);
    world.send(new int[2], 2, INT, other, 0);
    assertThatThrownBy(() -> Request.waitAll(requests))
        .isInstanceOfSatisfying(
            MPIException.class,
            e -> {
              assertThat(e.getErrorClass()).isEqualTo(MPI.ERR_IN_STATUS);
              assertThat(e.getStatuses())
                  .extracting(Status::getError)
                  .containsExactly(MPI.SUCCESS, MPI.ERR_TRUNCATE);
            });
    assertThat(requests).allMatch(Request::isNull);
  }

  static void closingTheArenaOfAReceiveFailsOnlyThat(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    for (int count : new int[] {1, LONG}) {
      Request receive;
      try (Arena arena = Arena.ofShared()) {
        receive = world.iRecv(arena.allocate(JAVA_INT, count), count, INT, other, 0);
      }
      world.barrier();
      world.send(new int[count], count, INT, other, 0);
      fails(MPI.ERR_BUFFER, "closed", receive::waitFor);
    }
  }

  static void closingTheArenaOfASendFailsBothEnds(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    Request send;
    Prequest kept;
    try (Arena arena = Arena.ofShared()) {
      send = world.iSend(arena.allocate(JAVA_INT, LONG), LONG, INT, other, 0);
      kept = world.sendInit(arena.allocate(JAVA_INT), 1, INT, other, 0);
    }
    world.barrier();
    fails(MPI.ERR_BUFFER, "lost", () -> world.recv(new int[LONG], LONG, INT, other, 0));
    fails(MPI.ERR_BUFFER, "closed", send::waitFor);
    kept.start();
    fails(MPI.ERR_BUFFER, "closed", kept::waitFor);
  }

  static void aSendRecvWhoseSendFailsFinishesAMatchedReceive(Intracomm world) throws Exception {
    int[] data = new int[10 * LONG];
    if (world.getRank() == 1) {
      world.probe(0, 0);
      world.sendRecvReplace(data, 0, INT, 0, 1, 0, 1);
      data[data.length - 1] = 7;
      Request send = world.iSend(data, data.length, INT, 0, 0);
      fails(MPI.ERR_BUFFER, "lost", () -> world.recv(new int[LONG], LONG, INT, 0, 0));
      send.waitFor();
      return;
    }
    Arena arena = Arena.ofShared();
    Object out = arena.allocate(JAVA_INT, LONG);
    FutureTask<Void> closer =
        new FutureTask<>(
            () -> {
              world.recv(null, 0, INT, 1, 1);
              arena.close();
              world.send(null, 0, INT, 1, 1);
              return null;
            });
    Thread.ofPlatform().start(closer);
    fails(
        MPI.ERR_BUFFER,
        "closed",
        () -> world.sendRecv(out, LONG, INT, 1, 0, data, data.length, INT, 1, 0));
    assertThat(data[data.length - 1]).isEqualTo(7);
    closer.get();
  }

  static void closingTheArenaOfACollectiveFailsOnlyThat(Intracomm world) throws MPIException {
    for (int count : new int[] {1, LONG}) {
      Prequest sum;
      try (Arena arena = Arena.ofShared()) {
        sum = world.allReduceInit(arena.allocate(JAVA_INT, count), count, INT, SUM);
      }
      fails(
          MPI.ERR_BUFFER,
          "",
          () -> {
            sum.start();
            sum.waitFor();
          });
      sum.free();
    }
  }

  static void predefinedHandlesCannotBeFreed(Intracomm world) throws MPIException {
    MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
    fails(MPI.ERR_COMM, "predefined", world::free);
    fails(MPI.ERR_COMM, "predefined", MPI.COMM_SELF::free);
    fails(MPI.ERR_TYPE, "predefined", INT::free);
    fails(MPI.ERR_OP, "predefined", SUM::free);
    int[] one = {1};
    world.allReduce(one, 1, INT, SUM);
    assertThat(one).containsExactly(2);
  }

  static void aFreedCommunicatorSaysSo(Intracomm world) throws MPIException {
    Intracomm dup = world.dup();
    dup.free();
    assertThat(dup.isNull()).isTrue();
    fails(MPI.ERR_COMM, "freed", () -> dup.send(null, 0, INT, 0, 0));
    fails(MPI.ERR_COMM, "freed", dup::barrier);
    fails(MPI.ERR_COMM, "freed", dup::getRank);
    fails(MPI.ERR_COMM, "freed", dup::free);
    fails(MPI.ERR_COMM, "freed", () -> Comm.compare(world, dup));
    dup.close();
  }

  static void aLambdaHearsOfItsCommunicatorsErrors(Intracomm world) throws MPIException {
    List<Object> heard = new ArrayList<>();
    try (Intracomm parent = world.dup()) {
      parent.setErrhandler(
          Comm.createErrhandler(
              (comm, error) -> heard.addAll(List.of(comm, error.getErrorCode()))));
      try (Intracomm child = parent.split(0, 0)) {
        fails(MPI.ERR_TAG, "", () -> child.send(null, 0, INT, 0, -1));
        fails(MPI.ERR_TAG, "", () -> world.send(null, 0, INT, 0, -1));
        parent.callErrhandler(MPI.ERR_OTHER);
        world.callErrhandler(MPI.ERR_OTHER);
        assertThat(heard).containsExactly(child, MPI.ERR_TAG, parent, MPI.ERR_OTHER);
      }
      world.setErrhandler(parent.getErrhandler());
      fails(MPI.ERR_TYPE, "", INT::free);
      assertThat(heard).endsWith(world, MPI.ERR_TYPE);
    }
  }
}
