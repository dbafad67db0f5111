package org.jmca.itests.messages;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.jmca.itests.harness.Cases.fails;
import static org.jmca.itests.harness.Ints.BLANK;

import java.nio.IntBuffer;
import java.util.List;
import java.util.Random;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import org.jmca.itests.harness.Ints;
import org.jmca.itests.harness.Ints.Kind;

/** Waiting, testing, cancelling and freeing, and what a status then says. */
final class RequestCases {
  private static final int LONG = 100_000;

  private RequestCases() {}

  static void nullAndInactiveRequestsAreCompleteAndEmpty(Intracomm world) throws MPIException {
    Request done = world.iSend(null, 0, INT, PROC_NULL, 0);
    done.waitFor();
    Prequest inactive = world.recvInit(null, 0, INT, 0, 0);
    assertThat(done.isNull()).isTrue();
    assertThat(inactive.isNull()).isFalse();
    Request[] idle = {MPI.REQUEST_NULL, done, inactive};
    for (Request request : idle) {
      assertThat(request.test()).isTrue();
      assertEmpty(request.waitStatus());
      assertEmpty(request.testStatus());
      assertEmpty(request.getStatus());
    }
    for (Request[] none : List.of(idle, new Request[0])) {
      assertThat(List.of(Request.waitAny(none), Request.testAny(none))).containsOnly(UNDEFINED);
      for (Status status : List.of(Request.waitAnyStatus(none), Request.testAnyStatus(none))) {
        assertEmpty(status);
        assertThat(status.getIndex()).isEqualTo(UNDEFINED);
      }
      assertThat(Request.waitSome(none)).isNull();
      assertThat(Request.testSome(none)).isNull();
      assertThat(Request.waitSomeStatus(none)).isNull();
      assertThat(Request.testSomeStatus(none)).isNull();
      assertThat(Request.testAll(none)).isTrue();
      assertThat(Request.testAllStatus(none)).hasSameSizeAs(none);
    }
    done.free();
    fails(MPI.ERR_REQUEST, "null request", done::cancel);
    fails(MPI.ERR_REQUEST, "element 1", () -> Request.waitAll(new Request[] {done, null}));
    inactive.free();
    assertThat(inactive.isNull()).isTrue();
  }

  static void testsOfPendingRequestsChangeNothing() throws MPIException {
    Request[] requests = receives(2);
    assertThat(requests[0].test()).isFalse();
    assertThat(requests[0].testStatus()).isNull();
    assertThat(requests[0].getStatus()).isNull();
    assertThat(Request.testAny(requests)).isEqualTo(UNDEFINED);
    assertThat(Request.testAnyStatus(requests)).isNull();
    assertThat(Request.testSome(requests)).isEmpty();
    assertThat(Request.testSomeStatus(requests)).isEmpty();
    deliver(1);
    assertThat(Request.testAll(requests)).isFalse();
    assertThat(Request.testAllStatus(requests)).isNull();
    assertThat(requests[1].getStatus().getTag()).isEqualTo(1);
    assertThat(requests).noneMatch(Request::isNull);
    deliver(0);
    Status[] statuses = Request.testAllStatus(requests);
    assertThat(statuses).extracting(Status::getTag).containsExactly(0, 1);
    assertThat(statuses).extracting(Status::getIndex).containsOnly(0);
    assertThat(requests).allMatch(Request::isNull);
  }

  static void anyAndSomeNameWhatTheyCompleted() throws MPIException {
    Request[] requests = receives(12);
    deliver(7);
    assertThat(Request.waitAny(requests)).isEqualTo(7);
    deliver(2);
    assertThat(Request.testAny(requests)).isEqualTo(2);
    deliver(9);
    assertThat(Request.waitAnyStatus(requests).getIndex()).isEqualTo(9);
    deliver(4);
    assertThat(Request.testAnyStatus(requests).getTag()).isEqualTo(4);
    deliver(11, 0);
    assertThat(Request.waitSome(requests)).containsExactly(0, 11);
    deliver(1, 3);
    assertThat(Request.testSome(requests)).containsExactly(1, 3);
    deliver(5, 10);
    assertThat(Request.waitSomeStatus(requests)).extracting("index").containsExactly(5, 10);
    deliver(6, 8);
    assertThat(Request.testSomeStatus(requests)).extracting("tag").containsExactly(6, 8);
    assertThat(requests).allMatch(Request::isNull);
  }

  static void aLoopOfTestsMovesALongMessage(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    Ints in = Kind.ARRAY.blank(LONG);
    Request[] both = {
      world.iRecv(in.buffer(), LONG, INT, other, 0),
      world.iSend(Kind.ARRAY.of(LONG, i -> i).buffer(), LONG, INT, other, 0)
    };
    while (!Request.testAll(both)) {
      Thread.onSpinWait();
    }
    in.expect("tested", i -> i);
  }

  static void eachStartUsesWhatTheBufferHoldsThen(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    for (int count : new int[] {1, LONG}) {
      Ints out = Kind.DIRECT.blank(count);
      Ints in = Kind.ARRAY.blank(count);
      Prequest[] both = {
        world.recvInit(in.buffer(), count, INT, other, 0),
        world.sendInit(out.buffer(), count, INT, other, 0)
      };
      for (int round = 0; round < 5; round++) {
        int salt = round;
        out.fill(i -> i + salt);
        Prequest.startAll(both);
        fails(MPI.ERR_REQUEST, "active", both[0]::start);
        assertThat(Request.waitAllStatus(both)[0].getCount(INT)).isEqualTo(count);
        in.expect(round, i -> i + salt);
      }
      both[1].free();
      fails(MPI.ERR_REQUEST, "freed", () -> Prequest.startAll(both));
      assertThat(both[0].test()).as("the first was not started").isTrue();
    }
  }

  static void aCancelledReceiveTakesNoMessage(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    int[] in = {BLANK};
    Prequest receive = world.recvInit(in, 1, INT, ANY_SOURCE, ANY_TAG);
    receive.start();
    receive.cancel();
    assertThat(receive.waitStatus().isCancelled()).isTrue();
    world.barrier();
    world.send(new int[] {4}, 1, INT, other, 0);
    world.probe(other, 0);
    assertThat(in).containsExactly(BLANK);
    receive.start();
    receive.cancel();
    assertThat(receive.waitStatus().isCancelled()).as("once matched").isFalse();
    assertThat(in).containsExactly(4);
  }

  static void aSendIsEitherCancelledOrDelivered(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    for (int count : new int[] {1, LONG}) {
      for (boolean synchronous : new boolean[] {false, true}) {
        int[] data = new int[count];
        Request send =
            synchronous
                ? world.isSend(data, count, INT, other, 0)
                : world.iSend(data, count, INT, other, 0);
        send.cancel();
        send.cancel();
        boolean[] cancelled = {send.waitStatus().isCancelled()};
        assertThat(cancelled[0]).isEqualTo(synchronous || count == LONG);
        world.sendRecvReplace(cancelled, 1, MPI.BOOLEAN, other, 1, other, 1);
        assertThat(world.iProbe(other, 0) == null).isEqualTo(cancelled[0]);
        if (!cancelled[0]) {
          world.recv(data, count, INT, other, 0);
        }
        world.barrier();
      }
    }
  }

  static void messagesOfAllSizesKeepTheirOrder(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    int[] counts = new Random(2).ints(400, 0, 16).map(shift -> 1 << shift).toArray();
    int[] data = new int[1 << 15];
    Request[] sends = new Request[counts.length];
    for (int i = 0; i < counts.length; i++) {
      sends[i] = world.iSend(data, counts[i], INT, other, i % 7);
    }
    int[] in = new int[data.length];
    for (int i = 0; i < counts.length; i++) {
      Status status =
          world.recv(
              in, in.length, INT, i % 2 == 0 ? ANY_SOURCE : other, i % 3 == 0 ? i % 7 : ANY_TAG);
      assertThat(List.of(status.getTag(), status.getCount(INT))).containsExactly(i % 7, counts[i]);
    }
    Request.waitAll(sends);
  }

  static void aMatchedMessageIsHiddenFromOtherReceives(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    Message message = new Message();
    assertThat(message.imProbe(other, 0, world)).isNull();
    fails(MPI.ERR_REQUEST, "probe first", () -> message.mRecv(null, 0, INT));
    world.barrier();
    Request first = world.isSend(new int[] {1}, 1, INT, other, Integer.MAX_VALUE);
    world.send(new int[] {2}, 1, INT, other, Integer.MAX_VALUE);
    while (message.imProbe(other, ANY_TAG, world) == null) {
      Thread.onSpinWait();
    }
    IntBuffer in = MPI.newIntBuffer(1);
    world.recv(in, 1, INT, other, ANY_TAG);
    assertThat(in.get(0)).isEqualTo(2);
    assertThat(message.imRecv(in, 1, INT).waitStatus().getTag()).isEqualTo(Integer.MAX_VALUE);
    assertThat(in.get(0)).isEqualTo(1);
    assertThat(message.isNull()).isTrue();
    first.waitFor();
  }

  static void aStatusCountsInAnyDatatype() throws MPIException {
    Status status = MPI.COMM_SELF.sendRecv(new int[5], 5, INT, 0, 0, new int[6], 6, INT, 0, 0);
    try (Datatype pair = Datatype.createContiguous(2, INT)) {
      assertThat(status.getCount(MPI.BYTE)).isEqualTo(20);
      assertThat(status.getCount(pair)).isEqualTo(UNDEFINED);
      assertThat(status.getElements(pair)).isEqualTo(5);
      assertThat(status.getElementsX(pair).getCount()).isEqualTo(5);
      status.setElements(pair, 6);
      assertThat(status.getCount(pair)).isEqualTo(3);
    }
    status.setCancelled(true);
    assertThat(status.isCancelled()).isTrue();
  }

  static void aDroppedBufferAndAFreedRequestStillDeliver(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    for (Kind kind : Kind.values()) {
      world.iSend(kind.of(LONG, i -> i).buffer(), LONG, INT, other, 0).free();
    }
    System.gc();
    world.barrier();
    for (Kind kind : Kind.values()) {
      Ints in = kind.blank(LONG);
      world.recv(in.buffer(), LONG, INT, other, 0);
      in.expect(kind, i -> i);
    }
  }

  static void requestsOutliveTheirCommunicator(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    Ints in = Kind.ARRAY.blank(LONG);
    int[] sum = {1};
    Request[] begun;
    try (Intracomm dup = world.dup()) {
      begun =
          new Request[] {
            dup.iRecv(in.buffer(), LONG, INT, other, 0),
            dup.iSend(Kind.ARRAY.of(LONG, i -> i).buffer(), LONG, INT, other, 0),
            dup.iAllReduce(sum, 1, INT, SUM)
          };
    }
    Request.waitAll(begun);
    in.expect("after free", i -> i);
    assertThat(sum).containsExactly(2);
  }

  /** Request {@code i} waits for tag {@code i} from this rank. */
  private static Request[] receives(int count) throws MPIException {
    Request[] requests = new Request[count];
    for (int tag = 0; tag < count; tag++) {
      requests[tag] = MPI.COMM_SELF.iRecv(null, 0, INT, 0, tag);
    }
    return requests;
  }

  private static void deliver(int... tags) throws MPIException {
    for (int tag : tags) {
      MPI.COMM_SELF.sSend(null, 0, INT, 0, tag);
    }
  }

  private static void assertEmpty(Status status) throws MPIException {
    assertThat(List.of(status.getSource(), status.getTag(), status.getCount(INT)))
        .containsExactly(ANY_SOURCE, ANY_TAG, 0);
    assertThat(status.isCancelled()).isFalse();
  }
}
