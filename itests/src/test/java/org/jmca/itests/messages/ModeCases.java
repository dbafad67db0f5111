package org.jmca.itests.messages;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jmca.itests.harness.Cases.fails;
import static org.jmca.itests.harness.Ints.BLANK;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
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

/** Every way to send and to receive, with every kind of buffer and on both sides of each limit. */
final class ModeCases {
  private static final int TAG = 5;
  private static final int LONG = 70_000;

  @FunctionalInterface
  private interface Sender {
    void send(Object buffer, int count, Datatype type, int dest, int tag) throws MPIException;
  }

  @FunctionalInterface
  private interface Receiver {
    Status receive(Object buffer, int count, Datatype type, int source, int tag)
        throws MPIException;
  }

  private ModeCases() {}

  static void everyModeAndFormDeliversFromEveryKindOfBuffer(Intracomm world) throws MPIException {
    MPI.attachBuffer(new byte[LONG * Integer.BYTES + MPI.BSEND_OVERHEAD]);
    int other = 1 - world.getRank();
    int turn = 0;
    for (Sender sender : senders(world)) {
      for (Kind kind : Kind.values()) {
        for (int count : new int[] {0, 1, 1001, LONG}) {
          int salt = turn++;
          if (world.getRank() == 0) {
            world.barrier();
            sender.send(kind.of(count, i -> i + salt).buffer(), count, INT, other, TAG);
          } else {
            Ints in = Kind.number(salt / 3).blank(count + 2);
            Request posted = world.iRecv(in.buffer(), count + 2, INT, other, TAG);
            world.barrier();
            assertThat(posted.waitStatus().getCount(INT)).isEqualTo(count);
            in.expect(kind, i -> i < count ? i + salt : BLANK);
          }
          world.barrier();
        }
      }
    }
    MPI.detachBuffer();
  }

  static void everyReceiveLeavesTheRestOfItsBufferAlone(Intracomm world) throws MPIException {
    for (Receiver receiver : receivers(world)) {
      for (Kind kind : Kind.values()) {
        for (int count : new int[] {0, 3, LONG}) {
          if (world.getRank() == 0) {
            world.send(Kind.ARRAY.of(count, i -> i).buffer(), count, INT, 1, count);
          } else {
            Ints in = kind.blank(count + 9);
            Status status = receiver.receive(in.buffer(), count + 9, INT, ANY_SOURCE, ANY_TAG);
            assertThat(List.of(status.getSource(), status.getTag(), status.getCount(INT)))
                .containsExactly(0, count, count);
            assertThat(status.getError()).isEqualTo(MPI.SUCCESS);
            in.expect(kind, i -> i < count ? i : BLANK);
          }
        }
      }
    }
  }

  /** A limit is a power of two, with or without a header of some words. */
  static void bytesArriveOnBothSidesOfEveryLimit(Intracomm world) throws MPIException {
    byte[] out = new byte[(1 << 20) + 2];
    new Random(1).nextBytes(out);
    byte[] in = new byte[out.length];
    for (Intracomm comm : List.of(world, MPI.COMM_SELF)) {
      int other = comm.getSize() - 1 - comm.getRank();
      for (int power = 64; power <= 1 << 20; power *= 2) {
        for (int less : new int[] {33, 32, 31, 25, 24, 23, 17, 16, 15, 9, 8, 7, 1, 0, -1}) {
          int bytes = power - less;
          Arrays.fill(in, 0, bytes + 1, (byte) 0);
          Request send = comm.iSend(out, bytes, MPI.BYTE, other, TAG);
          if (less % 2 == 0) {
            assertThat(comm.probe(other, TAG).getCount(MPI.BYTE)).isEqualTo(bytes);
          }
          comm.recv(in, in.length, MPI.BYTE, other, TAG);
          send.waitFor();
          assertThat(Arrays.mismatch(in, 0, bytes, out, 0, bytes)).as("of %d", bytes).isNegative();
          assertThat(in[bytes]).isZero();
        }
      }
    }
  }

  static void derivedTypesMayDifferOnTheTwoSides(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    for (int blocks : new int[] {2, 2_000, 40_000}) {
      for (Kind kind : Kind.values()) {
        Datatype triples = Datatype.createVector(blocks, 3, 5, INT);
        Datatype everyOther = Datatype.createResized(INT, 0, 2 * Integer.BYTES);
        triples.commit();
        everyOther.commit();
        Ints in = kind.blank(6 * blocks);
        Request[] both = {
          world.iRecv(in.buffer(), 3 * blocks, everyOther, other, TAG),
          world.iSend(kind.of(5 * blocks, i -> i).buffer(), 1, triples, other, TAG)
        };
        triples.free();
        everyOther.free();
        Request.waitAll(both);
        in.expect(kind, i -> i % 2 == 1 ? BLANK : i / 6 * 5 + i / 2 % 3);
      }
    }
  }

  static void sendRecvReplaceSwapsInPlace(Intracomm world) throws MPIException {
    int rank = world.getRank();
    for (Kind kind : Kind.values()) {
      for (int count : new int[] {1, LONG}) {
        Ints both = kind.of(2 * count, i -> i + rank);
        try (Datatype even = Datatype.createVector(count, 1, 2, INT)) {
          even.commit();
          Status status = world.sendRecvReplace(both.buffer(), 1, even, 1 - rank, rank, -1, -1);
          assertThat(status.getTag()).isEqualTo(1 - rank);
        }
        both.expect(kind, i -> i + (i % 2 == 0 ? 1 - rank : rank));
      }
    }
  }

  static void sendRecvMayOverlapItsBuffers(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    int[] array = IntStream.rangeClosed(0, LONG).toArray();
    world.sendRecv(array, LONG, INT, other, 0, MPI.slice(array, 1), LONG, INT, other, 0);
    assertThat(Arrays.copyOfRange(array, 1, LONG + 1))
        .isEqualTo(IntStream.range(0, LONG).toArray());
  }

  static void aConfinedSegmentServesInBlockingCallsOnly(Intracomm world) throws MPIException {
    int rank = world.getRank();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocate(JAVA_INT, LONG);
      Ints ints = new Ints(memory, memory).fill(i -> i + rank);
      world.sendRecvReplace(memory, LONG, INT, 1 - rank, 0, 1 - rank, 0);
      ints.expect("swapped", i -> i + 1 - rank);
      if (rank == 0) {
        world.sSend(memory, LONG, INT, 1, 0);
        world.send(memory.asByteBuffer(), 2, INT, 1, 0);
      } else {
        world.recv(memory, LONG, INT, 0, 0);
        Message message = new Message();
        message.mProbe(0, 0, world);
        message.mRecv(memory.fill((byte) 0), LONG, INT);
        ints.expect("matched", i -> i < 2 ? i + 1 : 0);
      }
      world.allReduce(ints.fill(i -> i).buffer(), LONG, INT, SUM);
      ints.expect("summed", i -> 2 * i);
      for (ThrowingCallable call :
          List.<ThrowingCallable>of(
              () -> world.iSend(memory, 1, INT, rank, 0),
              () -> world.recvInit(memory, 1, INT, rank, 0),
              () -> world.iBcast(memory, 1, INT, 0))) {
        assertThatThrownBy(call).hasMessageContaining("Arena.ofShared()");
      }
    }
  }

  static void aSynchronousSendWaitsForItsReceive(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    Request send = world.isSend(null, 0, INT, other, TAG);
    world.probe(other, TAG);
    world.barrier();
    assertThat(send.test()).isFalse();
    world.barrier();
    world.recv(null, 0, INT, other, TAG);
    send.waitFor();
  }

  static void bufferedSendsReturnAtOnceWithinTheirRoom(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    byte[] room = new byte[2 * (world.packSize(LONG, INT) + MPI.BSEND_OVERHEAD)];
    Ints data = Kind.ARRAY.of(LONG, i -> i);
    fails(MPI.ERR_BUFFER, "no buffer", () -> world.bSend(data.buffer(), LONG, INT, other, 0));
    world.bSend(data.buffer(), 1, INT, other, 0);
    world.recv(new int[1], 1, INT, other, 0);
    MPI.attachBuffer(room);
    fails(MPI.ERR_BUFFER, "already", () -> MPI.attachBuffer(room));
    world.bSend(data.buffer(), LONG, INT, other, 0);
    world.bSend(data.fill(i -> -i).buffer(), LONG, INT, other, 0);
    fails(MPI.ERR_BUFFER, "in use", () -> world.bSend(data.buffer(), LONG, INT, other, 0));
    world.barrier();
    world.recv(data.buffer(), LONG, INT, other, 0);
    data.expect("first", i -> i);
    world.recv(data.buffer(), LONG, INT, other, 0);
    data.expect("second", i -> -i);
    assertThat(MPI.detachBuffer()).isSameAs(room);
  }

  static void nobodyTakesAndGivesNothing(Intracomm world) throws MPIException {
    Ints data = Kind.DIRECT.blank(LONG);
    for (Sender sender : senders(world)) {
      sender.send(data.buffer(), LONG, INT, PROC_NULL, TAG);
    }
    for (Receiver receiver : receivers(world)) {
      Status status = receiver.receive(data.buffer(), LONG, INT, PROC_NULL, TAG);
      assertThat(List.of(status.getSource(), status.getTag(), status.getCount(INT)))
          .containsExactly(PROC_NULL, ANY_TAG, 0);
    }
    data.expect("from nobody", _ -> BLANK);
    assertThat(world.probe(PROC_NULL, 0).getSource()).isEqualTo(PROC_NULL);
    assertThat(world.iProbe(PROC_NULL, 0).getTag()).isEqualTo(ANY_TAG);
  }

  /** The overloads on Buffer, with int counts, are those that old programs were compiled to. */
  static void theOverloadsOnBufferKeepTheirMode(Intracomm world) throws MPIException {
    int other = 1 - world.getRank();
    IntBuffer out = MPI.newIntBuffer(1).put(0, 9);
    IntBuffer in = MPI.newIntBuffer(8);
    Prequest[] kept = {
      world.recvInit(MPI.slice(in, 0), 1, INT, other, 0),
      world.sendInit(out, 1, INT, other, 1),
      world.bSendInit(out, 1, INT, other, 2),
      world.sSendInit(out, 1, INT, other, 3)
    };
    Request ready = world.iRecv(MPI.slice(in, 7), 1, INT, other, 7);
    Prequest.startAll(kept);
    world.barrier();
    Prequest readySend = world.rSendInit(out, 1, INT, other, 0);
    readySend.start();
    Request[] begun = {
      world.iSend(out, 1, INT, other, 4),
      world.ibSend(out, 1, INT, other, 5),
      world.isSend(out, 1, INT, other, 6),
      world.irSend(out, 1, INT, other, 7),
      ready,
      readySend
    };
    assertThat(List.of(kept[3].test(), begun[2].test())).containsOnly(false);
    world.barrier();
    for (int tag = 1; tag < 7; tag++) {
      world.recv(MPI.slice(in, tag), 1, INT, other, tag);
    }
    Request.waitAll(kept);
    Request.waitAll(begun);
    assertThat(IntStream.range(0, 8).map(in::get)).containsOnly(9);
  }

  private static List<Sender> senders(Comm comm) {
    return List.of(
        comm::send,
        comm::sSend,
        comm::rSend,
        comm::bSend,
        (b, n, type, to, tag) -> comm.send(b, (long) n, type, to, tag),
        (b, n, type, to, tag) -> comm.sSend(b, (long) n, type, to, tag),
        (b, n, type, to, tag) -> comm.rSend(b, (long) n, type, to, tag),
        (b, n, type, to, tag) -> comm.iSend(b, n, type, to, tag).waitFor(),
        (b, n, type, to, tag) -> comm.isSend(b, n, type, to, tag).waitFor(),
        (b, n, type, to, tag) -> comm.irSend(b, n, type, to, tag).waitFor(),
        (b, n, type, to, tag) -> comm.ibSend(b, n, type, to, tag).waitFor(),
        (b, n, type, to, tag) -> once(comm.sendInit(b, n, type, to, tag)),
        (b, n, type, to, tag) -> once(comm.sSendInit(b, n, type, to, tag)),
        (b, n, type, to, tag) -> once(comm.rSendInit(b, n, type, to, tag)),
        (b, n, type, to, tag) -> once(comm.bSendInit(b, n, type, to, tag)),
        (b, n, type, to, tag) -> comm.sendRecv(b, n, type, to, tag, null, 0, INT, PROC_NULL, 0),
        (b, n, type, to, tag) -> comm.sendRecvReplace(b, n, type, to, tag, PROC_NULL, 0));
  }

  private static List<Receiver> receivers(Comm comm) {
    return List.of(
        comm::recv,
        (b, n, type, from, tag) -> comm.recv(b, (long) n, type, from, tag),
        (b, n, type, from, tag) -> comm.iRecv(b, n, type, from, tag).waitStatus(),
        (b, n, type, from, tag) -> once(comm.recvInit(b, n, type, from, tag)),
        (b, n, type, from, tag) -> comm.sendRecv(null, 0, INT, PROC_NULL, 0, b, n, type, from, tag),
        (b, n, type, from, tag) -> comm.sendRecvReplace(b, n, type, PROC_NULL, 0, from, tag),
        (b, n, type, from, tag) -> matched(comm, from, tag).mRecv(b, n, type),
        (b, n, type, from, tag) -> matched(comm, from, tag).imRecv(b, n, type).waitStatus());
  }

  private static Message matched(Comm comm, int source, int tag) throws MPIException {
    Message message = new Message();
    message.mProbe(source, tag, comm);
    assertThat(message.isNoProc()).isEqualTo(source == PROC_NULL);
    return message;
  }

  private static Status once(Prequest request) throws MPIException {
    try (request) {
      request.start();
      return request.waitStatus();
    }
  }
}
