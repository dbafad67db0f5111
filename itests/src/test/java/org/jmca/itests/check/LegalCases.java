package org.jmca.itests.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import mpi.Datatype;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;

/** Legal programs that look like mistakes. They free all that they make. Three ranks run them. */
final class LegalCases {
  private LegalCases() {}

  static void packedAndPlainBytesMatchAnything(Intracomm world) throws MPIException {
    byte[] packed = new byte[8];
    int[] got = new int[2];
    world.pack(new int[] {4, 5}, 2, MPI.INT, packed, 0);
    world.sendRecv(packed, 8, MPI.PACKED, next(world), 0, got, 2, MPI.INT, previous(world), 0);
    world.sendRecv(got, 2, MPI.INT, next(world), 0, packed, 8, MPI.BYTE, previous(world), 0);
    boolean root = world.getRank() == 0;
    world.bcast(root ? packed : got, root ? 8 : 2, root ? MPI.PACKED : MPI.INT, 0);
    assertThat(got).containsExactly(4, 5);
  }

  static void aShorterMessageOfAnotherLayout(Intracomm world) throws MPIException {
    try (Datatype gaps = Datatype.createVector(4, 1, 2, MPI.INT)) {
      gaps.commit();
      int[] got = new int[7];
      world.sendRecv(
          new int[] {1, 2}, 2, MPI.INT, next(world), 0, got, 1, gaps, previous(world), 0);
      assertThat(got).startsWith(1, 0, 2, 0, 0);
      boolean root = world.getRank() == 0;
      world.bcast(got, root ? 1 : 4, root ? gaps : MPI.INT, 0);
    }
  }

  static void interleavedReceivesShareNoByte(Intracomm world) throws MPIException {
    try (Datatype column = Datatype.createVector(2, 1, 2, MPI.INT)) {
      column.commit();
      IntBuffer got = MPI.newIntBuffer(4);
      Request left = world.iRecv(got, 1, column, previous(world), 0);
      Request right = world.iRecv(MPI.slice(got, 1), 1, column, previous(world), 1);
      Request nobody = world.iRecv(got, 4, MPI.INT, MPI.PROC_NULL, 0);
      world.barrier();
      world.rSend(new int[] {1, 3}, 2, MPI.INT, next(world), 0);
      world.send(new int[] {2, 4}, 2, MPI.INT, next(world), 1);
      Request.waitAll(new Request[] {left, right, nobody});
      assertThat(got.rewind()).isEqualTo(IntBuffer.wrap(new int[] {1, 2, 3, 4}));
    }
  }

  static void wildcardsFillOneBufferInTurn(Intracomm world) throws MPIException {
    IntBuffer got = MPI.newIntBuffer(1);
    if (world.getRank() != 0) {
      world.send(new int[] {6}, 1, MPI.INT, 0, world.getRank());
      return;
    }
    for (int i = 1; i < world.getSize(); i++) {
      world.iRecv(got, 1, MPI.INT, MPI.ANY_SOURCE, MPI.ANY_TAG).waitFor();
      assertThat(got.get(0)).isEqualTo(6);
    }
  }

  static void persistentBuffersChangeBetweenStarts(Intracomm world) throws MPIException {
    IntBuffer out = MPI.newIntBuffer(1);
    IntBuffer in = MPI.newIntBuffer(1);
    Prequest[] both = {
      world.sendInit(out, 1, MPI.INT, next(world), 0),
      world.recvInit(in, 1, MPI.INT, previous(world), 0)
    };
    for (int i = 0; i < 3; i++) {
      out.put(0, i);
      Prequest.startAll(both);
      Request.waitAll(both);
      assertThat(in.get(0)).isEqualTo(i);
    }
    both[0].free();
    both[1].free();
  }

  static void aCancelledSendLeavesNoTypeBehind(Intracomm world) throws MPIException {
    Request withdrawn = world.isSend(MPI.newFloatBuffer(1), 1, MPI.FLOAT, next(world), 0);
    withdrawn.cancel();
    assertThat(withdrawn.waitStatus().isCancelled()).isTrue();
    world.barrier();
    world.sendRecvReplace(new int[1], 1, MPI.INT, next(world), 0, previous(world), 0);
  }

  static void aLongMessageIsOvertakenOnItsOwnTag(Intracomm world) throws MPIException {
    int many = 1 << 18;
    Request[] all = {
      world.iRecv(MPI.newIntBuffer(many), many, MPI.INT, previous(world), 0),
      world.iRecv(MPI.newFloatBuffer(1), 1, MPI.FLOAT, previous(world), 0),
      world.iSend(MPI.newIntBuffer(many), many, MPI.INT, next(world), 0),
      world.iSend(MPI.newFloatBuffer(1), 1, MPI.FLOAT, next(world), 0)
    };
    assertThat(Request.waitAllStatus(all)[1].getCount(MPI.FLOAT)).isOne();
  }

  static void moreSendsThanARouteHolds(Intracomm world) throws MPIException {
    Request[] sends = new Request[3000];
    IntBuffer values = MPI.newIntBuffer(256);
    FloatBuffer others = MPI.newFloatBuffer(256);
    for (int i = 0; i < sends.length; i += 2) {
      sends[i] = world.iSend(values, 256, MPI.INT, next(world), 0);
      sends[i + 1] = world.iSend(others, 256, MPI.FLOAT, next(world), 0);
    }
    for (int i = 0; i < sends.length; i += 2) {
      world.recv(new int[256], 256, MPI.INT, previous(world), 0);
      world.recv(new float[256], 256, MPI.FLOAT, previous(world), 0);
    }
    Request.waitAll(sends);
  }

  static void inPlaceAndBetweenGroups(Intracomm world) throws MPIException {
    int rank = world.getRank();
    int[] all = {rank, rank, rank};
    world.gather(all, 1, MPI.INT, 1);
    world.allGather(all, 1, MPI.INT);
    try (Intracomm side = world.split(rank == 0 ? 0 : 1, 0);
        Intercomm both = world.createIntercomm(side, 0, rank == 0 ? 1 : 0, 0)) {
      both.bcast(all, 3, MPI.INT, rank == 0 ? 1 : rank == 2 ? MPI.ROOT : MPI.PROC_NULL);
      assertThat(all).containsExactly(0, 1, 2);
    }
    assertThat(world.allGatherObject("r".repeat(rank))).containsExactly("", "r", "rr");
  }

  private static int next(Intracomm world) throws MPIException {
    return (world.getRank() + 1) % world.getSize();
  }

  private static int previous(Intracomm world) throws MPIException {
    return (world.getRank() + world.getSize() - 1) % world.getSize();
  }
}
