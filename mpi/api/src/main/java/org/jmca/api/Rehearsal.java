package org.jmca.api;

import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.Request;
import mpi.Tools;

/**
 * The two-rank job that a JVM records in order to make the start-up cache. Its loops show the JVM
 * which methods to compile early, and every kind of buffer that their code must expect.
 */
public final class Rehearsal {
  private static final int ROUNDS = 4_000;
  private static final int ROUNDS_PER_LONG = 10;
  private static final int STREAMS = 30;
  private static final int STREAM = 1500;
  private static final int LATE_MILLIS = 4;
  private static final int LONG = 20_000;
  private static final long LONG_WAIT_MILLIS = 500;

  private record Kind(Object out, Object in, Datatype type) {}

  private final Intracomm world = MPI.COMM_WORLD;
  private final int rank = world.getRank();
  private final int peer = 1 - rank;

  private Rehearsal() throws MPIException {}

  public static void main(String[] args) throws MPIException, InterruptedException {
    MPI.Init(args);
    new Rehearsal().run();
    MPI.Finalize();
  }

  private void run() throws MPIException, InterruptedException {
    System.out.printf(
        "rank %d of %s %.1f%n", rank, world.getSize() + MPI.getProcessorName(), MPI.wtime());
    int room = 2 * LONG;
    Kind[] kinds = {
      new Kind(new double[room], new double[room], MPI.DOUBLE),
      new Kind(new int[room], new int[room], MPI.INT),
      new Kind(new long[room], new long[room], MPI.LONG),
      new Kind(new float[room], new float[room], MPI.FLOAT),
      new Kind(new byte[room], new byte[room], MPI.BYTE),
      new Kind(MPI.newDoubleBuffer(room), MPI.newDoubleBuffer(room), MPI.DOUBLE),
      new Kind(MPI.newIntBuffer(room), MPI.newIntBuffer(room), MPI.INT),
      new Kind(MPI.newByteBuffer(room), MPI.newByteBuffer(room), MPI.BYTE),
      new Kind(MPI.slice(new double[room + 1], 1), new double[room], MPI.DOUBLE)
    };
    int[] counts = {1, 1, 2, 4, 1, 8, 64, 1000};
    Datatype strided = Datatype.createVector(4, 1, 2, MPI.DOUBLE);
    strided.commit();
    for (int round = 0; round < ROUNDS; round++) {
      Kind kind = kinds[round % kinds.length];
      int count = round % ROUNDS_PER_LONG == 0 ? LONG : counts[round % counts.length];
      exchange(kind, count, round % 7 == 0 ? MPI.ANY_SOURCE : peer);
      collectives(kind, count, round % 4 == 0 ? MPI.MAX : MPI.SUM, round % 2);
      exchange(new Kind(kinds[0].out(), kinds[0].in(), strided), 1, peer);
      shortForms(round % 2 == 0 ? new double[1] : new int[2]);
    }
    strided.free();
    for (int round = 0; round < STREAMS; round++) {
      stream(kinds[round % kinds.length], round % 5 == 4 ? 100 : 1);
      keepWaiting(kinds[0], round % 2);
    }
    world.dup().free();
    // Each rank uses the control channel, sleeps, and reports a long wait.
    if (rank == 0) {
      Tools.ofWorld().setEverywhere("coll_sm_calls_before_use", "0");
    } else {
      Thread.sleep(LONG_WAIT_MILLIS);
    }
    world.barrier();
    recover();
  }

  /** Linking this code takes a rank 0.1 s, which would fall between a death and the next result. */
  private void recover() throws MPIException {
    try (Intracomm broken = world.dup()) {
      broken.setErrhandler(MPI.ERRORS_RETURN);
      try {
        if (rank == 0) {
          broken.send(new int[1], peer, 0);
          broken.barrier();
        } else {
          broken.recv(new int[1], peer, 0);
        }
      } catch (MPIException _) {
        // The other rank has revoked it.
      }
      broken.revoke();
      int _ = broken.agree(broken.ackFailed(broken.getFailed().getSize()));
      broken.shrink().free();
    }
  }

  private void exchange(Kind kind, int count, int source) throws MPIException {
    Datatype type = kind.type();
    if (rank == 0) {
      world.send(kind.out(), count, type, peer, 0);
    }
    world.recv(kind.in(), count, type, source, 0).getCount(type);
    if (rank == 1) {
      world.send(kind.out(), count, type, peer, 0);
    }
    Request[] pair = {
      world.iRecv(kind.in(), count, type, source, 1), world.iSend(kind.out(), count, type, peer, 1)
    };
    Request.waitAll(pair);
    Request sent = world.iSend(kind.out(), count, type, peer, 2);
    world.iRecv(kind.in(), count, type, peer, MPI.ANY_TAG).waitFor();
    sent.waitFor();
    world.sendRecv(kind.out(), count, type, peer, 3, kind.in(), count, type, source, 3);
  }

  private void shortForms(Object values) throws MPIException {
    world.send(values, peer, 0);
    world.recv(values, peer, 0);
    world.iSend(values, peer, 0).waitFor();
    world.iRecv(values, peer, 0).waitFor();
    world.bcast(values, 0);
    world.allReduce(values, MPI.MAX);
    double _ = world.allReduce(1.0, MPI.SUM);
  }

  /** More messages than a ring holds, which are in turn expected and unexpected. */
  private void stream(Kind kind, int count) throws MPIException {
    Request[] requests = new Request[STREAM];
    for (int i = 0; i < STREAM; i++) {
      requests[i] =
          i % 2 == rank
              ? world.iSend(kind.out(), count, kind.type(), peer, 0)
              : world.iRecv(kind.in(), count, kind.type(), peer, 0);
    }
    Request.waitAll(requests);
    for (int i = 0; i < 2 * STREAM; i++) {
      if (i / STREAM == rank) {
        world.send(kind.out(), count, kind.type(), peer, i);
      } else {
        world.recv(kind.in(), count, kind.type(), peer, i % 2 == 0 ? i : MPI.ANY_TAG);
      }
    }
  }

  /** One rank is late, for longer than the other spins and yields. */
  private void keepWaiting(Kind kind, int late) throws MPIException, InterruptedException {
    Thread.sleep(rank == late ? LATE_MILLIS : 0);
    world.allReduce(kind.in(), 1, kind.type(), MPI.SUM);
    if (rank == late) {
      Thread.sleep(LATE_MILLIS);
      world.send(kind.out(), 1, kind.type(), peer, 0);
    } else {
      world.recv(kind.in(), 1, kind.type(), peer, 0);
    }
  }

  private void collectives(Kind kind, int count, Op op, int root) throws MPIException {
    Object out = kind.out();
    Object in = kind.in();
    Datatype type = kind.type();
    world.barrier();
    world.bcast(in, count, type, root);
    world.reduce(out, in, count, type, op, root);
    world.allReduce(out, in, count, type, op);
    world.allReduce(in, count, type, op);
    world.gather(out, count, type, in, count, type, root);
    world.scatter(out, count, type, in, count, type, root);
    world.allGather(out, count, type, in, count, type);
    world.allToAll(out, count, type, in, count, type);
  }
}
